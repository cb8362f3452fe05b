"use client";

import { Entrance } from "@/components/account/entrance";
import { Button } from "@/components/ui/button";

export default function ErrorPage() {
  return (
    <Entrance title="This page could not be shown" about="If it keeps item, the server's log has the details.">
      <Button onClick={() => location.reload()}>Try again</Button>
    </Entrance>
  );
}
