/// <reference types="node" />
export * from "./import.ts";
