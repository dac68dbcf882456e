export function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += (a[at] as number) * (b[at] as number);
  return sum;
}

export function addTo(sum: Float32Array, vector: Float32Array | Int8Array, factor: number): void {
  for (let at = 0; at < sum.length; at++)
    sum[at] = (sum[at] as number) + factor * (vector[at] as number);
}

export function unit(vector: Float32Array): Float32Array {
  const length = Math.sqrt(dot(vector, vector)) || 1;
  return vector.map((component) => component / length);
}

/** Takes from `vectors` what they all share, which tells none apart. */
export function centred(vectors: Float32Array[]): Float32Array[] {
  const mean = new Float32Array(vectors[0]?.length ?? 0);
  for (const vector of vectors) addTo(mean, vector, 1 / vectors.length);
  for (const vector of vectors) addTo(vector, mean, -1);
  return vectors;
}
