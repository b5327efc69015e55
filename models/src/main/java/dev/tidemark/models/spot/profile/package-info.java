/** Characterises a batch workload (Dezhabad 2022, chapter 3 and section 4.4). */
@NullMarked
package dev.tidemark.models.spot.profile;

import org.jspecify.annotations.NullMarked;
