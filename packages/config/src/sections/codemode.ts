export const codemodeKeys = {};
