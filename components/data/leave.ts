let isLeaving = false;

/** Signing out also fails the reads under way, and a second load would cut off the first. */
export function leaveFor(url: string): void {
  if (isLeaving) return;
  isLeaving = true;
  // Back may show this page again as it was.
  addEventListener("pageshow", () => (isLeaving = false), { once: true });
  location.assign(url);
}
