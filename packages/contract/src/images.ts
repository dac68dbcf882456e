import type { Service } from "./service.ts";

export interface ImagesService extends Service {}
