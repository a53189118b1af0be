function splitJumboChunks() {
  for (const range of jumboChunks) {
    progress.step = range.step;
    patiently(() => {
      const chunk = firstChunk(range, {jumbo: true});
      if (!chunk) return;
      say(`Splitting a jumbo chunk on ${chunk.shard}.`);
      send({split: ns, bounds: [chunk.min, chunk.max]});
      progress.done.push(`split a chunk on ${chunk.shard}`);
    });
    need(dryRun || !firstChunk(range, {jumbo: true}), "A chunk in the range is still flagged as jumbo.");
  }
}
