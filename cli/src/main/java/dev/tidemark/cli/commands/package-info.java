/**
 * The tidemark command and its subcommands. Each reads its options, then hands over to the packages
 * below.
 */
@NullMarked
package dev.tidemark.cli.commands;

import org.jspecify.annotations.NullMarked;
