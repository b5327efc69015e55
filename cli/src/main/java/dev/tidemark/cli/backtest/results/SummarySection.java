package dev.tidemark.cli.backtest.results;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.cli.terminal.Console;

/** One part of a summary, for people and for programs. */
public interface SummarySection {
  void print(Console console);

  void addTo(ObjectNode summary);
}
