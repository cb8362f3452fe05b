import { execFileSync } from "node:child_process";

// Without the settings that the npm script above us passes down, as in a user's own shell.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(config_local|package|lifecycle)/.test(name)),
);
export const npm = (cwd, ...args) => execFileSync("npm", args, { cwd, env, encoding: "utf8", stdio: "pipe" }).trim();
