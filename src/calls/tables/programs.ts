/**
 * Which programs bring in no outside content. A conversation picks its commands while it is still clean,
 * so these tables look for honest ways of reaching outside, not for an opponent's tricks.
 */
import { table, words } from "./table.ts";

/** These never print what is in a file that they are given. */
export const BLIND = words(`
  : [ alias arch b2sum basename bc break cal cd chgrp chmod chown cksum clear continue cygpath date dc declare
  df dirname dirs disown du echo exa exit export expr eza false fd fdfind file find free fuser getconf getopts
  groups hash history hostname id ifconfig ipconfig jobs kill killall ldd let ln local locale lsb_release lsblk lscpu
  lsof ls md5 md5sum mkdir mkfifo mktemp mount netstat nproc nvidia-smi otool pgrep pidof pkill popd printenv printf ps
  pstree pushd pwd readlink readonly realpath return rm rmdir seq set setopt sha1sum sha256sum sha512sum shasum
  shift shopt sleep ss stat stty sw_vers sync sysctl taskkill tasklist test top touch tput trash tree true
  truncate tty type typeset ulimit umask unalias uname unlink unset uptime uuidgen vm_stat wait wc where
  whereis which whoami yes deactivate open xdg-open code say afplay notify-send`);

export const UTILITIES = words(`
  7z ack ag apply_patch applypatch ar ast-grep awk base64 bat bzcat bzip2 cat cloc cmp colordiff column comm cp
  csplit ctags cut dd delta diff diff3 dos2unix egrep envsubst expand fgrep findstr fmt fold gawk grep gunzip
  gzip head hexdump iconv install join jq less man mapfile more mv nl nm objdump od paste patch pbcopy pdfinfo
  pdftotext plutil read readarray readelf rename rev rg rsync scc sd sed shuf size sort split sponge strings
  strip tac tail tar tee tokei tr unexpand uniq unix2dos unxz unzip xattr xxd xz yq zcat zgrep zip zipinfo zstd`);

/** Compilers, checkers, test runners and development servers. They are local unless given an address. */
export const TOOLS = words(`
  api-extractor astro attw ava babel biome changeset commitlint cspell cucumber-js cypress depcheck depcruise
  docusaurus dprint drizzle-kit eleventy esbuild eslint husky jasmine jest jscpd karma knex knip lint-staged
  madge markdownlint markdownlint-cli markdownlint-cli2 mkdirp mocha nest next ng nuxi nuxt oxfmt oxlint
  pagefind parcel patch-package playwright postcss prettier prisma publint react-router react-scripts remix
  rimraf rolldown rollup rspack sass sequelize serve size-limit standard storybook stylelint svelte-check
  svelte-kit svgo swc syncpack tailwindcss tap tauri terser tsc tsc-alias tsd tsdown tsgo tsr tsup typedoc typeorm
  ultracite unbuild uvu vite vitepress vitest vsce vue-cli-service vue-tsc webpack xo

  alembic autoflake autopep8 bandit basedpyright behave black codespell compileall coverage cython doctest
  ensurepip flake8 gunicorn isort maturin mkdocs mypy nox pip-compile pip-sync py.test py_compile pycodestyle
  pydocstyle pyflakes pyinstaller pylint pyrefly pyright pytest pyupgrade radon ruff sphinx-build sqlfluff tox ty
  unittest uvicorn venv virtualenv vulture yamllint yapf

  air gofmt gofumpt goimports goreleaser golangci-lint golint gosec gotestsum mockery mockgen revive sqlc staticcheck templ
  rustc rustdoc rustfmt mdbook trunk wasm-bindgen wasm-pack taplo typos

  ant checkstyle clj-kondo detekt gradle gradlew jar javac javadoc javap kotlinc ktlint mill mvn mvnw sbt scalac
  scalafmt brakeman cucumber erb_lint jekyll rspec rubocop srb standardrb steep
  behat paratest pest php-cs-fixer phpcbf phpcs phpstan phpunit pint psalm rector
  csc csharpier msbuild simctl swiftc swiftformat swiftlint xcbeautify xcodebuild xcodegen xcpretty xcode-select

  as autoconf automake autoreconf bazel bazelisk buck2 c++ cc ccache clang clang++ clang-format clang-tidy cmake
  cppcheck ctest g++ gcc gcov gfortran lcov ld meson nasm ninja nvcc pkg-config ranlib scons
  busted dune erlc ghc hlint luac luacheck ormolu rebar3 stylua

  actionlint bats buf convert dot duckdb exiftool ffmpeg ffprobe gitleaks hadolint hugo identify latexmk magick
  mmdc pandoc pdflatex protoc shellcheck shfmt sips sqlite3 tflint typst vale xelatex xmllint zola`);

/** Clients of the project's own database, local unless they name another machine. */
export const DATABASE_CLIENTS = words(`
  createdb dropdb mariadb mongosh mysql mysqldump pg_ctl pg_dump pg_isready pg_restore psql redis-cli`);

const NODE_PACKAGES = `add bin cache ci config dedupe i init install link list ls pack pkg prune publish rebuild
  remove rm root un uninstall unlink up update upgrade version why`;
const VERSIONS = `activate alias current default env global init install list local ls rehash reshim shell
  uninstall use version versions where which`;
const TRACKER_WRITES = "close comment create delete edit lock note pin reopen transfer unlock unpin update";

/** Programs of which only some subcommands are local. `-` stands for none at all. */
export const SUBCOMMANDS = table({
  git: `add am apply archive bisect blame branch bundle cat-file check-attr check-ignore check-ref-format checkout
    checkout-index cherry cherry-pick clean commit commit-tree config count-objects describe diff diff-files
    diff-index diff-tree filter-branch filter-repo for-each-ref format-patch fsck gc grep hash-object help init
    log ls-files ls-tree maintenance merge merge-base merge-file merge-tree mktree mv name-rev notes patch-id prune push
    range-diff read-tree rebase reflog repack rerere reset restore rev-list rev-parse revert rm shortlog show
    show-branch show-ref sparse-checkout stash status switch symbolic-ref tag update-index update-ref var
    verify-commit verify-pack verify-tag whatchanged worktree write-tree`,
  "git remote": "- add get-url prune remove rename rm set-head set-url show",
  "git submodule": "- deinit init status sync update",
  "git lfs": "checkout env install ls-files pull push status track untrack",
  "gh pr, glab mr": `${TRACKER_WRITES} approve merge ready review update-branch`,
  "gh issue, glab issue": TRACKER_WRITES,
  "gh release, gh label, gh gist, glab release, glab label": "create delete delete-asset edit upload",
  "gh repo": "archive create delete edit rename set-default",
  "gh project": "create field-create item-add item-archive item-create item-delete item-edit link",
  "gh secret, gh variable, gh config, gh cache": "delete remove set",
  "gh workflow": "disable enable run",
  "gh run": "cancel delete rerun",
  "gh auth, glab auth": "login logout refresh setup-git status switch token",
  jj: "abandon bookmark commit describe diff edit log new rebase restore show split squash st status undo",
  "jj git": "fetch init push",
  hg: "add branch commit diff log push revert status update",
  gt: "checkout create log ls modify restack submit sync track",

  npm: `${NODE_PACKAGES} explain get prefix set whoami`,
  pnpm: `${NODE_PACKAGES} approve-builds env store`,
  yarn: `${NODE_PACKAGES} - set`,
  bun: `${NODE_PACKAGES} build test`,
  "bun pm": "bin cache ls pack trust untrusted version",
  deno: "add bench cache check compile coverage fmt install lint remove test",
  corepack: "disable enable install prepare up use",
  expo: "export install lint prebuild start",
  wrangler: "build dev types",
  "pip, uv pip, pipx":
    "cache check compile ensurepath freeze inject install list show sync uninstall upgrade",
  "uv, poetry, pdm, pipenv, rye, hatch, pixi": `add build cache check env export fmt graph init install lock
    publish remove show sync test tree update venv version`,
  "uv python, uv tool": "dir find install list pin uninstall upgrade",
  "conda, mamba, micromamba": "activate clean create deactivate env info init install list remove update",
  "manage.py, django-admin": `check collectstatic compilemessages loaddata makemessages makemigrations migrate
    runserver showmigrations sqlmigrate startapp startproject test`,
  flask: "db routes run",
  cargo: `add b bench build c check clean clippy doc expand fetch fix fmt generate-lockfile init insta install
    llvm-cov machete metadata new nextest package publish remove rm t tarpaulin test tree udeps uninstall update
    vendor`,
  rustup: "component default install override show target toolchain update which",
  go: "build clean doc env fix fmt generate get install list mod test tool version vet work",
  dotnet: "add build clean ef format list new pack publish remove restore sln test tool workload",
  swift: "build format package test",
  "dart, flutter": "analyze build clean compile devices doctor fix format gen-l10n test",
  "dart pub, flutter pub": "add deps get remove upgrade",
  mix: `clean compile coveralls credo deps deps.clean deps.compile deps.get deps.update dialyzer docs ecto.create
    ecto.drop ecto.gen.migration ecto.migrate ecto.reset ecto.rollback format new phx.routes phx.server test`,
  "bundle, gem, pod":
    "- add binstubs build check clean config install list lock remove show uninstall update",
  "rails, rake": `- about assets:precompile db:create db:drop db:migrate db:migrate:status db:prepare db:reset
    db:rollback db:schema:load db:test:prepare destroy g generate new routes rubocop s server spec test
    test:system zeitwerk:check`,
  artisan:
    "cache:clear config:clear migrate migrate:fresh migrate:status optimize:clear route:list serve test",
  composer: "dump-autoload dumpautoload init install remove require update validate",
  "cabal, stack, lein, zig, gleam, nimble, opam, luarocks, conan, vcpkg, forge": `add build check clean compile
    deps fmt format install test update`,
  "apt, apt-get, apk, brew, choco, dnf, port, scoop, snap, winget, yum, zypper": `- add autoremove clean cleanup
    del install link list purge reinstall remove services uninstall unlink update upgrade`,
  "asdf, fnm, goenv, jenv, mise, nodenv, nvm, pyenv, rbenv, rvm, sdk, volta": `${VERSIONS} pin set trust`,
  "mise tasks": "- info ls",
  nix: "build flake fmt",
  direnv: "allow deny export hook reload status",
  "pre-commit, prek, lefthook": "clean install install-hooks uninstall validate validate-config",

  "docker, podman": `build cp create image images info inspect kill logs network port ps pull push restart rm rmi
    start stats stop system tag top version volume`,
  "docker compose, podman compose, docker-compose": `build config cp create down images kill logs ls port ps pull
    restart rm start stop top up version`,
  "docker buildx, docker container, docker builder, docker context": "build inspect logs ls prune rm stop",
  "terraform, tofu": "fmt init validate version",
  helm: "lint package template version",
  systemctl: "daemon-reload disable enable is-active reload restart start status stop",
  openssl: "base64 dgst enc genpkey genrsa rand req rsa sha256 version x509",
  tmux: "display-message has-session kill-session kill-window list-panes list-sessions list-windows ls",

  // Trackers and helpers that keep their records in the repository.
  "bd, br": `blocked children close comment comments count create defer delete dep doctor edit epic export graph
    info init label link list note onboard prime prune q ready reopen search show stale stats status sync update where worktree`,
  "bd dolt": "commit pull push remote status",
  backlog: "board doc init search task",
  openspec: "archive init instructions list new show status update validate",
  entire: "checkpoint clean configure disable doctor enable explain rewind session status version",
  workmux: "add close list ls merge open path remove rm send status wait",
  rtk: "deps discover gain init json lint log",
  plankeep: "*",
});

/** Commands that print what others wrote. Any other command that is not listed is merely unknown. */
export const NETWORK = table({
  "curl, wget, wget2, http, https, xh, httpie, aria2c, lynx, w3m, links, elinks, yt-dlp, youtube-dl": "*",
  "invoke-webrequest, iwr, invoke-restmethod, irm, start-bitstransfer": "*",
  "ssh, scp, sftp, ftp, telnet, nc, ncat, netcat, socat, websocat, grpcurl, dig, nslookup, whois": "*",
  "gh, glab, hub, aws, az, gcloud, gsutil, kubectl, rclone, svn": "*",
  git: "clone fetch ls-remote pull submodule",
  "npm, pnpm, yarn, bun": "audit docs info outdated search show v view",
  "pip, cargo, gem, brew, apt, docker, composer, conda": "download index info search",
});

/** Arguments with which a local program reaches further. */
export const GUARDS = table({
  "awk, gawk": /system\s*\(|\|\s*&?\s*getline|(?<!\|)\|\s*&?\s*""|\/inet/,
  sed: /(^|[;{\n\d$/])\s*e(\s|;|$)|^s(.).*\3[gIiMmp\d]*e[gIiMmp\d]*$/,
  "tar, rsync": /^[\w@.-]{2,}:/,
  "git archive, git submodule": /^--remote/,
  "git remote": /^(-f|--fetch)$/,
  "gh repo": /^--(clone|template)/,
  "workmux add": /^--pr\b/,
  "duckdb, sqlite3": /\b(https?|s3):\/\/|^\.(shell|system)\b/,
  cmake: /^-P$/,
  "dotnet tool, dotnet workload": /^search$/,
  "gradle, gradlew, mvn, mvnw, sbt, mill, bazel, bazelisk, buck2": /^(run|runMain|exec:(java|exec))\b/,
  // These print what other people's skills say, or stand in for a host or a person.
  "plankeep approve, plankeep audit, plankeep board, plankeep eval, plankeep hook, plankeep serve": /./,
});

/** Variables through which a known name can be made to run something else. */
export const STEERING_VARIABLES = words("BASH_ENV LD_PRELOAD DYLD_INSERT_LIBRARIES GIT_EXEC_PATH");

/** Variables and git settings whose value is a command. */
export const COMMAND_SETTING =
  /^((GIT_(SEQUENCE_)?)?(PAGER|EDITOR)|GIT_EXTERNAL_DIFF|(core|sequence)\.(pager|editor)|diff\.external)$/;

/** Folders in which a program is taken to be what its name says, and wrappers that projects check in. */
export const INSTALLED_PROGRAM =
  /^(?=[/~$]|\w:).*\/(s?bin|shims|nodejs|cmd)\/[^/]+$|(node_modules\/\.bin|(env[\w.-]*|vendor)\/(bin|Scripts))\/[^/]+$|\/((gradle|mvn)w(\.\w+)?|manage\.py|artisan)$|\bbin\/(rails|rake|rspec|rubocop|bundle)$/;
