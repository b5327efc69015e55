/** KEDA's manifests for the pools that have decisions. */
@NullMarked
package dev.tidemark.cli.kubernetes;

import org.jspecify.annotations.NullMarked;
