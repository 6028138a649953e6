import type { Command } from "commander";
import type { Machine } from "../machine.ts";

/** Declares one command. Its action imports what is heavy, so that other commands do not pay for it. */
export type Register = (program: Command, machine: Machine) => void;
