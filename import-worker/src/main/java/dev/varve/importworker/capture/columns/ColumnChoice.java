package dev.varve.importworker.capture.columns;

import com.google.common.collect.Sets;
import com.google.common.hash.Hashing;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;

/**
 * Which columns of a captured table reach its topic. A column is left out if no import reads it and it has been
 * <em>reviewed</em>: it existed at a {@code varve apply}, so the user has had the chance to import it. A column that
 * was added since is captured, because it may be the new name of one that is read.
 *
 * @param modelVersion the version of the model for which the choice was made
 * @param leftOut the table's columns that were left out under that version
 * @param filled the imports that read the table and the properties that they fill from it: {@code 12} for import 12,
 *     {@code 12:7} for its property 7, and {@code 12?} before the hash of its {@code where}
 * @param refills how often the model has changed so that the table's rows had to be read again
 */
public record ColumnChoice(
        int modelVersion, Set<String> reviewed, Set<String> leftOut, Set<String> filled, int refills) {

    static final ColumnChoice NONE = new ColumnChoice(0, Set.of(), Set.of(), Set.of(), 0);

    /**
     * The choice under a model, for a table that has those columns now.
     *
     * @param review whether the columns that are new count as reviewed from now on
     */
    ColumnChoice following(int version, TableReads reads, Collection<String> columns, boolean review) {
        Set<String> read = reads.among(columns);
        Set<String> nowReviewed = new HashSet<>(reviewed);
        nowReviewed.addAll(review ? columns : read);
        Set<String> nowLeftOut = new HashSet<>(columns);
        nowLeftOut.retainAll(Sets.difference(nowReviewed, read));

        boolean refill = !Collections.disjoint(read, leftOut);
        Set<String> nowFilled = new HashSet<>();
        for (TableReads.Read one : reads.reads()) {
            String anImport = Integer.toString(one.importId());
            nowFilled.add(anImport);
            if (one.property() != null) {
                String property = anImport + ":" + one.property();
                nowFilled.add(property);
                // A new import reads the topic from its start, which gives it every column that is captured.
                refill |= filled.contains(anImport) && !filled.contains(property);
            }
        }
        // A filter that is new, changed or gone must also judge the rows that don't change.
        reads.filters()
                .forEach((importId, where) ->
                        nowFilled.add(importId + "?" + Hashing.murmur3_128().hashUnencodedChars(where)));
        for (String changed : Sets.symmetricDifference(filled, nowFilled)) {
            String anImport = StringUtils.substringBefore(changed, "?");
            refill |= filled.contains(anImport) && nowFilled.contains(anImport);
        }
        return new ColumnChoice(version, nowReviewed, nowLeftOut, nowFilled, refill ? refills + 1 : refills);
    }

    /** Forgets all other columns, so that a later column with the name of a dropped one counts as new. */
    ColumnChoice withOnly(Collection<String> columns) {
        return new ColumnChoice(
                modelVersion, Set.copyOf(Sets.filter(reviewed, columns::contains)), leftOut, filled, refills);
    }
}
