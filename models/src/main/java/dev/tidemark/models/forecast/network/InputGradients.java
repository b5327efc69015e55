package dev.tidemark.models.forecast.network;

/**
 * Input gradients: the derivative of one horizon's median with respect to each input, in the
 * horizon's scale.
 *
 * @param anchors for each point anchor and then each curve
 */
public record InputGradients(
    float median, float[] anchors, float[] seriesInputs, float[] horizonInputs) {}
