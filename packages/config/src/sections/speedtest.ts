export const speedtestKeys = {};
