package dev.varve.importworker.stream.read;

import dev.varve.importworker.stream.state.SourcePartition;
import java.util.List;

/**
 * Where an import from topics stands.
 *
 * @param halted paused or stopped
 * @param revision rises with each change of what the import remembers
 * @param unsettled whether changes to joined rows or to carried inputs are kept that are not staged yet
 * @param missing topics that did not exist when they were last asked for
 */
public record StreamProgress(
        boolean halted, long revision, boolean unsettled, List<String> missing, List<SourcePartition> lanes) {}
