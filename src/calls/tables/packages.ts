/** Modules that compute, or work on local files and the project's own database. A final `-` takes any ending. */
export const JAVASCRIPT_PACKAGES = `
  test sqlite bun @std @babel @biomejs @clack @faker-js @iarna @inquirer @jest @prisma @sinclair @sindresorhus @swc
  @testing-library @types @typescript-eslint @vitejs acorn adm-zip ajv ajv-formats archiver autoprefixer bcrypt
  bcryptjs better-sqlite3 body-parser boxen cac canvas chai chalk chokidar citty cli-table3 clsx colors commander
  consola cors cross-spawn csv csv-parse csv-stringify d3 date-fns dayjs debug decimal.js dedent diff dotenv
  drizzle-orm ejs esbuild eslint exceljs execa express faker fast-check fast-glob fast-xml-parser fastify fflate
  fs-extra github-slugger glob globby graphql gray-matter handlebars hono ignore image-size immer ini inquirer jest
  jimp jiti joi js-yaml json5 jsonc-parser jsonwebtoken jszip katex kleur knex koa kysely lodash lodash-es luxon
  magic-string markdown-it marked micromatch mime minimatch minimist mkdirp mocha moment mongodb mongoose mustache
  mysql2 nanoid ora p-limit papaparse parse5 pathe pdf-lib pdf-parse pg picocolors picomatch pino pngjs postcss
  postgres prettier prompts ramda react react-dom reflect-metadata rehype rehype- remark remark- rimraf
  rolldown rollup rxjs sass semver sequelize sharp shelljs shiki slugify smol-toml sqlite3 svelte svgo tailwindcss
  tar terser tinybench tinyexec tinyglobby toml ts-morph ts-node tsconfig-paths tslib tsup tsx typeorm typescript
  underscore unified unist- uuid valibot vite vitest vue webpack winston xlsx xml2js yaml yargs yup zod
  zod-to-json-schema zx feed hast- highlight.js markdown-it- mdast- micromark micromark- postcss- reading-time
  strip-ansi strip-markdown`;

export const PYTHON_STANDARD = `
  __future__ abc argparse array ast asyncio atexit base64 binascii bisect builtins bz2 cProfile calendar cmath cmd
  codecs collections colorsys concurrent configparser contextlib contextvars copy csv ctypes curses dataclasses
  datetime decimal difflib dis doctest email enum errno faulthandler fcntl filecmp fileinput fnmatch fractions
  functools gc getopt getpass gettext glob graphlib gzip hashlib heapq hmac html http.HTTPStatus http.cookies
  http.server importlib inspect io ipaddress itertools json keyword linecache locale logging lzma marshal math
  mimetypes mmap multiprocessing numbers operator os pathlib pdb pickle pkgutil platform plistlib pprint pstats pwd
  py_compile pydoc queue random re resource secrets select shelve shlex shutil signal site sqlite3 stat statistics
  string struct subprocess sys sysconfig tarfile tempfile termios textwrap threading time timeit token tokenize
  tomllib traceback tracemalloc types typing unicodedata unittest urllib.error urllib.parse uuid venv warnings wave
  weakref xml zipfile zlib zoneinfo`;

export const PYTHON_PACKAGES = `${PYTHON_STANDARD}
  PIL PyPDF2 alembic anyio arrow asyncpg attr attrs bcrypt bs4 build chardet click colorama cryptography cv2 dateutil
  django docx dotenv duckdb faker fastapi fitz flask frontmatter h5py hypothesis jax jinja2 joblib jsonschema jwt
  lightgbm loguru lxml markdown matplotlib msgpack nbformat networkx numba numpy openpyxl orjson packaging pandas
  pdfplumber plotly polars pptx psutil psycopg psycopg2 pyarrow pydantic pydantic_settings pygments pymysql pypdf
  pytest pytz rapidfuzz regex reportlab rich ruamel scipy seaborn setuptools shapely six skimage sklearn sqlalchemy sqlmodel
  starlette statsmodels structlog sympy tabulate toml tomli tomli_w tomlkit torch tqdm typer typing_extensions
  uvicorn xarray xgboost xlrd xlsxwriter yaml`;

export const GO_PACKAGES = `
  archive bufio bytes cmp compress container context crypto database embed encoding errors flag fmt go hash html
  image io iter log maps math mime net/url os path reflect regexp runtime slices sort strconv strings sync syscall
  testing text time unicode unsafe github.com/google/uuid github.com/spf13 gopkg.in/yaml.v3`;

export const OTHER_PACKAGES = {
  ruby: `base64 benchmark bigdecimal bundler csv date digest erb fileutils find json logger minitest open3 optparse
    ostruct pathname pp psych rexml securerandom set shellwords stringio tempfile time tmpdir uri yaml zlib`,
  perl: "Carp Cwd Data Digest Encode File Getopt IO::File JSON List MIME POSIX Scalar Test Text Time YAML",
};

/** Of those, the ones that load an address as readily as a file. */
export const ADDRESS_LOADER =
  /^(canvas|cv2|d3|duckdb|jimp|lxml|numpy|pandas|papaparse|polars|pyarrow|skimage|torch|xarray|xml\.sax)\b/;

/** Any module that is not listed above is outside. These are known to be, so nobody is asked to vouch for them. */
export const NETWORK_MODULE =
  /http|fetch|request|socket|urllib|open-uri|octokit|github|openai|anthropic|boto|aws|playwright|puppeteer|selenium|^(net|tls|dns|dgram|ws|axios|got|ky|undici|superagent|ftplib|imaplib|smtplib|LWP)\b/i;
