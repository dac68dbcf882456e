/** What every Worker behind the gateway answers. */
export interface Service {
  /** Resolves when the Worker can do its job. */
  ping(): Promise<void>;
}

export interface HttpService extends Service {
  fetch(request: Request): Promise<Response>;
}
