import { table, words } from "./table.ts";

/**
 * Programs that run the command in the rest of their arguments. A number counts the operands of their own
 * that come first, and `--` means that the command follows that word, if it is there.
 */
export const WRAPPERS = table<number | "--">({
  "builtin, caffeinate, command, doas, env, exec, ionice, nice, nohup, setsid, stdbuf, sudo, time, watch": 0,
  "xargs, xvfb-run, valgrind, unbuffer, winpty, xcrun, cross-env, env-cmd, shx, c8, nyc, rtk, corepack": 0,
  "rtk err, rtk proxy, rtk summary, rtk test, git bisect run, git submodule foreach": 0,
  "npx, bunx, pnpx, npm exec, npm x, pnpm exec, pnpm dlx, yarn exec, yarn dlx, bun x, volta run": 0,
  "uv run, uvx, uv tool run, pipx run, poetry run, pipenv run, rye run, conda run, mamba run, micromamba run": 0,
  "bundle exec, composer exec, stack exec, opam exec, fvm": 0,
  "asdf exec, fnm exec, pyenv exec, rbenv exec, nodenv exec, devbox run": 0,
  "timeout, gtimeout, flock, taskset, direnv exec, nvm exec, rustup run": 1,
  "docker exec, podman exec, docker compose exec, docker compose run, docker-compose exec, docker-compose run": 1,
  "dotenv, dotenvx run, doppler run, op run, mise exec, mise x, workmux run": "--",
});

/** Programs whose operands are each a command line. `trap` has signals after its one. */
export const LINE_RUNNERS = table({ "concurrently, hyperfine": Number.POSITIVE_INFINITY, trap: 1 });

/** Options whose value is a command line. */
export const COMMAND_OPTIONS = table({
  "git rebase": "-x --exec",
  "git filter-branch": "--commit-filter --env-filter --index-filter --msg-filter --tree-filter",
  rg: "--pre --hostname-bin",
  tar: "-I --to-command --use-compress-program",
  hyperfine: "-p -s --prepare --setup",
});

/** Options that a command follows, up to a `;`, a `+` or the end. */
export const EXEC_OPTIONS = table({
  find: "-exec -execdir -ok -okdir",
  "fd, fdfind": "-x -X --exec --exec-batch",
  nix: "-c --command",
  "nix-shell": "--run --command",
});

/** Programs that leave work running after the call has ended. */
export const DETACHING = words("at crontab disown nohup screen setsid tmux");
