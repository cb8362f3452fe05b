import type { ReactNode } from "react";
import { DataProvider } from "@/components/data/provider";
import "./globals.css";

/** Every page carries its own nonce, so none can be built ahead. */
export const dynamic = "force-dynamic";

export const metadata = { icons: "/icon.svg" };

export default function RootLayout({ children }: { children: ReactNode }) {
  return (
    <html lang="en">
      <body>
        <DataProvider>{children}</DataProvider>
      </body>
    </html>
  );
}
