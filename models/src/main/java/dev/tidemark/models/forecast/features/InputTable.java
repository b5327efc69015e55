package dev.tidemark.models.forecast.features;

import java.util.ArrayList;
import java.util.List;

/**
 * Inputs as rows of a name, a group and a value. Any view gives the same names and groups. A table
 * is straight code, since a function for each row would cost more to call than to compute.
 *
 * @param <V> the view that the values are computed from
 */
interface InputTable<V> {
  void write(V view, Rows out);

  interface Rows {
    /** The value is NaN if it is unknown. */
    void add(String prefix, String name, FeatureGroup group, float value);

    default void add(String name, FeatureGroup group, float value) {
      add("", name, group, value);
    }
  }

  default List<Input> inputs(V anyView) {
    List<Input> inputs = new ArrayList<>();
    write(anyView, (prefix, name, group, value) -> inputs.add(new Input(prefix + name, group)));
    return List.copyOf(inputs);
  }
}
