"use server";

import { refresh } from "next/cache";

/**
 * Sends the page again, which checks access as it always does. `router.refresh` would do the same, but when the server
 * cannot be reached it leaves for the browser's error page.
 */
export async function redraw() {
  refresh();
}
