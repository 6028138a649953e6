import { table } from "./table.ts";

const GREP = "-A -B -C -e -f -m --after-context --before-context --context --file --max-count --regexp";
const CONTAINER = "-e -f -p -u -v -w --env --env-file --file --profile --project-name --user --workdir";

/** Options that take a value. A row for a subcommand takes over after it; `*` is any subcommand. */
export const VALUED = table({
  git: "-C -c --git-dir --work-tree",
  "git *": "-m --message",
  "git diff, git show, git log": "-G -L -S -n --author --grep --since --until",
  "git clone, git fetch, git pull": "-b -j -o -s -X --branch --depth --deepen --filter --origin --reference",
  "git worktree": "-b -B --reason",
  "git rebase": "-x --exec",
  "git filter-branch": "--commit-filter --env-filter --index-filter --msg-filter --tree-filter",
  "git grep": GREP,
  "grep, egrep, fgrep, zgrep": `${GREP} --exclude --exclude-dir --include`,
  "rg, ag, ack": `${GREP} -g -M -r -t -T --glob --iglob --max-depth --pre --hostname-bin --sort --type --type-not`,
  "gh, glab": `-D -F -H -O -R -X -b -f -n -p -q -t --body --body-file --dir --field --header --input --jq --method
    --name --output --pattern --raw-field --repo --title`,
  curl: `-A -F -H -T -X -b -c -d -e -m -o -u -w -x --data --header --max-time --output --output-dir --request
    --retry --user --user-agent`,
  "wget, wget2": "-O -P -T -U -o -t --directory-prefix --header --output-document --user-agent",
  "http, https, xh, aria2c, yt-dlp": "-o --out --output",
  sed: "-e -f --expression",
  "awk, gawk": "-F -f -v",
  "head, tail": "-c -n",
  sort: "-k -o -t --output",
  "cp, mv, ln, install": "-m -t --target-directory",
  "rsync, scp": "-e -i -P --exclude",
  tar: "-C -I -f --directory --exclude --to-command --use-compress-program",
  unzip: "-d",
  find: "-iname -ipath -maxdepth -mindepth -mmin -mtime -name -newer -path -size -type",
  "fd, fdfind": "-E -d -e -t --exclude --extension --type",
  "psql, mysql, mariadb, mongosh, redis-cli, pg_dump, pg_restore, pg_isready, mysqldump":
    "-c -e -h --eval --host",
  plankeep: "--file --from --plan",

  env: "-C -u --chdir --unset",
  "nice, ionice, watch": "-c -n",
  "sudo, doas": "-g -u",
  "timeout, gtimeout": "-k -s",
  "time, stdbuf, flock": "-e -f -i -o -w",
  xargs: "-I -L -P -a -d -n -s",
  "dotenv, dotenvx, env-cmd": "-e -f",
  "c8, nyc": "-r --reporter",
  concurrently: "-c -n -p -s --names --prefix --prefix-colors --success",
  hyperfine: "-p -r -s -w --prepare --runs --setup --warmup",
  "docker, podman, docker-compose": CONTAINER,
  "npx, bunx, pnpx": "-p --package",
  npm: "-w --loglevel --package --prefix --registry --workspace",
  pnpm: "-C -F --dir --filter --package --reporter",
  yarn: "--cwd",
  bun: "-F -e -p -r --cwd --env-file --eval --filter --preload --print",
  "turbo, lerna, nx": "-F -p -t --concurrency --filter --projects --scope --target --targets",
  "uv, uvx, pipx": `-p --directory --env-file --extra --from --group --package --project --python --spec --with
    --with-requirements`,
  "poetry, pdm": "-C -p --directory --project",
  "conda, mamba, micromamba, pixi": "-e -n -p --cwd --name --prefix",
  "cargo, go": "-C -Z -ldflags -tags --config --manifest-path",
  "make, gmake": "-C -I -f --directory --file",
  just: "-d -f --justfile --working-directory",
  task: "-d -t --dir --taskfile",
  mise: "-C -E --cd",
  "fnm, volta": "--node --using",
  "bd, br": "--actor --db",
  "sh, bash, zsh, dash, ksh": "-o -O",
  "node, tsx, ts-node, vite-node, nodemon, deno": `-e -p -pe -r --conditions --config --env-file --eval --import
    --input-type --loader --print --project --require --run --tsconfig`,
  python: "-W -X -c -m",
  ruby: "-I -e -r",
  perl: "-E -I -M -e",
  php: "-d -r",
});

/** Options that point a program at another folder. */
export const FOLDER_OPTIONS = table({
  git: "-C --work-tree",
  "make, gmake, poetry, env, go, cargo, mise, tar": "-C --cd --chdir --directory",
  npm: "--prefix",
  pnpm: "-C --dir",
  "yarn, bun, conda": "--cwd",
  uv: "--directory",
  "just, task": "-d --dir --working-directory",
});
