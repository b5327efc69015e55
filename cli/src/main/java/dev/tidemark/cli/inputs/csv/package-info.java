/**
 * Reads delimited text as people and spreadsheets save it, and stops where it could be read two
 * ways.
 */
@NullMarked
package dev.tidemark.cli.inputs.csv;

import org.jspecify.annotations.NullMarked;
