package dev.varve.importworker.capture.source;

import dev.varve.model.value.EventEncoding;
import java.util.List;
import java.util.Map;

/**
 * What a query of some of a table's rows has shown, besides the rows.
 *
 * @param approximated the columns whose values a capture may spell otherwise than the query did
 * @param encodings by column, how a capture's events encode it
 * @param whole whether all rows were handed on
 */
public record TableScan(
        List<String> columns, List<String> approximated, Map<String, EventEncoding> encodings, boolean whole) {}
