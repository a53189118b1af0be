package io.shardwatch.app.console;

import io.shardwatch.app.query.NotFound;
import io.shardwatch.app.query.View;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Why there is no page, and the way back.
 *
 * @param similar collections that may have been meant, with their addresses
 */
public record ProblemPage(Frame frame, String reason, Map<String, String> similar) {

  static ProblemPage of(View view, String path, String title, Exception problem, boolean passing) {
    int depth = (int) path.chars().filter(c -> c == '/').count() - 1;
    String root = depth <= 0 ? "./" : "../".repeat(depth);
    Map<String, String> similar = new LinkedHashMap<>();
    if (problem instanceof NotFound missing) {
      missing
          .similarCollections()
          .forEach(name -> similar.put(name, Address.ofCollection(name).href()));
    }
    return new ProblemPage(
        new Frame(view.cluster(), title, Frame.Section.OTHER, root, passing, null, List.of()),
        Words.capitalised(String.valueOf(problem.getMessage())) + '.',
        similar);
  }
}
