export const analyticsKeys = {};
