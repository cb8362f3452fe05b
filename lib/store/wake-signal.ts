/** Lets a background loop sleep until there is work. A wake-up that comes while it is awake is not lost. */
export class WakeSignal {
  private isWoken = false;
  private resume = () => {};

  wake(): void {
    this.isWoken = true;
    this.resume();
  }

  /** Since it was last asked, or slept on. */
  wasWoken(): boolean {
    const { isWoken } = this;
    this.isWoken = false;
    return isWoken;
  }

  async sleep(milliseconds: number): Promise<void> {
    const timer = setTimeout(() => this.wake(), milliseconds);
    await new Promise<void>((resolve) => {
      this.resume = resolve;
      if (this.isWoken) resolve();
    });
    clearTimeout(timer);
    this.isWoken = false;
  }
}
