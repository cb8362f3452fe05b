import { perStore } from "./store";

/** Lets a background loop sleep until there is work. A ring that comes while it is awake is not lost. */
export class Alarm {
  private isRung = false;
  private wake = () => {};

  ring(): void {
    this.isRung = true;
    this.wake();
  }

  /** Since it was last asked, or slept on. */
  hasRung(): boolean {
    const { isRung } = this;
    this.isRung = false;
    return isRung;
  }

  async sleep(milliseconds: number): Promise<void> {
    const timer = setTimeout(() => this.ring(), milliseconds);
    await new Promise<void>((resolve) => {
      this.wake = resolve;
      if (this.isRung) resolve();
    });
    clearTimeout(timer);
    this.isRung = false;
  }
}

export const executorAlarmOf = perStore("executor-alarm", () => new Alarm());
export const courierAlarmOf = perStore("courier-alarm", () => new Alarm());
