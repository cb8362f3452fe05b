import { perStore } from "../../store/store";

/** Lets the executor sleep until there is work. A ring that comes while it is awake is not lost. */
class Alarm {
  private isRung = false;
  private wake = () => {};

  ring(): void {
    this.isRung = true;
    this.wake();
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

export const alarmOf = perStore("executor-alarm", () => new Alarm());
