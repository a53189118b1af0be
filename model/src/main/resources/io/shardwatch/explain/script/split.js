function splitJumboChunks() {
  for (const range of jumboChunks) {
    patiently(() => {
      const chunk = firstChunk(range, {jumbo: true});
      if (!chunk) return;
      print(`Splitting a jumbo chunk on ${chunk.shard}.`);
      db.adminCommand({split: ns, bounds: [chunk.min, chunk.max]});
    });
    need(!firstChunk(range, {jumbo: true}), "A chunk in the range is still flagged as jumbo. Paste this again to split it.");
  }
}
