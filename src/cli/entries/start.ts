#!/usr/bin/env node
import { join } from "node:path";
import { loadChunk } from "./code-cache.ts";

/** The build makes one copy of this file for each program that starts cold, and names its first chunk. */
declare const FIRST_CHUNK: string;

loadChunk(join(import.meta.dirname, FIRST_CHUNK));
