export const proxyKeys = {};
