// Lists of numbers as blobs. NaN stands for NULL. Every platform of the driver is little-endian.

export const bytesOf = ({ buffer, byteOffset, byteLength }: Float64Array): Buffer =>
  Buffer.from(buffer, byteOffset, byteLength);

export const doublesIn = ({ buffer, byteOffset, byteLength }: Buffer): Float64Array =>
  new Float64Array(buffer, byteOffset, Math.floor(byteLength / Float64Array.BYTES_PER_ELEMENT));

export function joined(first: Float64Array, second: ArrayLike<number>): Float64Array {
  const both = new Float64Array(first.length + second.length);
  both.set(first);
  both.set(second, first.length);
  return both;
}
