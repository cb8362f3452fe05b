/** The database's time, as near as this node knows it. Each workspace lock sets it right. */
export class Clock {
  private offset = 0;

  now(): number {
    return Date.now() + this.offset;
  }

  set(databaseTime: number): void {
    this.offset = databaseTime - Date.now();
  }
}
