package dev.tidemark.models.forecast.features;

/**
 * One input of the network, or one anchor.
 *
 * @param name stored with every cohort. An input whose computation changes needs a new name.
 */
record Input(String name, FeatureGroup group) {}
