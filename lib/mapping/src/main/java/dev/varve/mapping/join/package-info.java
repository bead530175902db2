/** What all joins agree on, whether they join files, streams or the console's previews: see {@link JoinEquality}. */
package dev.varve.mapping.join;
