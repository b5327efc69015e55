package dev.tidemark.models.forecast.features;

import dev.tidemark.models.forecast.network.Hyperparameters;
import dev.tidemark.models.forecast.network.Model;
import dev.tidemark.models.forecast.network.Network;

/** A later release's model: a new first input, which moves all the others, and a wider layer. */
public final class ChangedModel {
  private ChangedModel() {}

  public static Model create() {
    FeatureSet features =
        new FeatureSet(
            (s, out) -> {
              out.add(
                  "lag-13",
                  FeatureGroup.LATEST,
                  s.nearLevel(s.memory.history.get(s.memory.step - 13)));
              SeriesInputs.write(s, out);
            },
            HorizonInputs::write);
    Hyperparameters wider = Hyperparameters.SHIPPED.with("hiddenUnits", 80);
    return new Model(features, wider, Network.untrained(1, features.layout(), wider));
  }
}
