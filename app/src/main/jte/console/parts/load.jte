@param String title
@param io.shardwatch.app.console.LoadPanel load
<section id="load">
  <div class="heading">
    <h2>${title}</h2>
    @template.console.parts.choices("Metric", load.metrics())
    @template.console.parts.choices("Time range", load.ranges())
  </div>
  <p id="no-history" class="notice warning" role="status" data-own hidden></p>
  <div id="charts" class="charts" tabindex="0" role="group" aria-label="Charts by shard. The left and right arrow keys read them at other times."
       data-series="${load.series()}" data-metric="${load.metric()}" data-marks="${load.marks()}" data-silent-until="${load.silentUntil()}">
    @for(boolean large : java.util.List.of(true, false))
      <div id="${large ? "large" : "small"}-tiles" class="tiles">
        @for(var tile : load.tiles())
          @if(tile.large() == large)
            <figure id="tile-${tile.shard()}" class="tile ${tile.tone().style()}" data-shard="${tile.shard()}" data-now="${tile.now()}">
              <figcaption>
                <strong>${tile.shard()}</strong>
                @if(tile.badge() != null && !tile.link().isEmpty())
                  <a class="badge marked ${tile.tone().style()}" href="${tile.link()}">${tile.badge().text()}</a>
                @elseif(tile.badge() != null)
                  @template.console.parts.badge(tile.badge())
                @endif
                <span class="figures">
                  <span class="readout" data-own></span>
                  <span class="latest"><b>${tile.rate()}</b> <span class="muted">${tile.detail()}</span></span>
                </span>
              </figcaption>
              @if(large && !tile.note().isEmpty())
                <p class="note muted">${tile.note()}</p>
              @endif
              <div class="plot" data-own></div>
            </figure>
          @endif
        @endfor
      </div>
    @endfor
    <p id="spoken" class="unseen" aria-live="polite" data-own></p>
  </div>
  <p class="legend">
    <span class="key-rate">Load</span>
    @if(load.hotLines())
      <span class="key-line">Hot line</span>
      <span class="key-forecast">Forecast, with its range</span>
    @endif
    <span class="key-hole">Not known</span>
    <span>${load.caption()}</span>
  </p>
</section>
