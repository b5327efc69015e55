package dev.tidemark.models.features;

/**
 * One input of the network, or one anchor.
 *
 * @param name stored with every cohort. An input whose computation changes needs a new name.
 */
record Input(String name, Driver group) {}
