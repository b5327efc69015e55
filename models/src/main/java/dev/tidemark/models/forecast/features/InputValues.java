package dev.tidemark.models.forecast.features;

/** Writes the values of a table's rows into an array. */
final class InputValues implements InputTable.Rows {
  private final float[] values;
  private int count;

  InputValues(float[] values) {
    this.values = values;
  }

  @Override
  public void add(String prefix, String name, FeatureGroup group, float value) {
    values[count++] = value;
  }
}
