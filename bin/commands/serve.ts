import type { Command } from "commander";
import { readConfig } from "@/lib/store/config";

export function addServeCommand(program: Command): void {
  program
    .command("serve")
    .description("serve the inbox and the API")
    .option("--port <port>", "the port to listen on (default: PORT, or 3000)")
    .option("--host <host>", "the address to listen on (default: COUNTERSIGN_HOST, or 127.0.0.1)")
    .action(async ({ port, host }: { port?: string; host?: string }) => {
      const config = readConfig({
        ...process.env,
        ...(port && { PORT: port }),
        ...(host && { COUNTERSIGN_HOST: host }),
      });
      // Loaded late, so that other commands do not pay for the server's modules.
      const [{ serve }, { ROUTES }] = await Promise.all([import("@/lib/server/serve"), import("../generated/routes")]);
      await serve(config, { routes: ROUTES });
    });
}
