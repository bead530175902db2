package dev.varve.importworker.capture.mysql.binlog;

import java.util.Comparator;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;

/** A byte in a binary log: the number of its file, and its position there. */
public record BinlogPoint(long file, long position) implements Comparable<BinlogPoint> {
    private static final Comparator<BinlogPoint> ORDER =
            Comparator.comparingLong(BinlogPoint::file).thenComparingLong(BinlogPoint::position);

    public static BinlogPoint of(String fileName, long position) {
        return new BinlogPoint(Long.parseLong(StringUtils.substringAfterLast(fileName, '.')), position);
    }

    /** Where a stream resumes from an offset of Debezium's. */
    public static BinlogPoint of(Map<String, ?> offset) {
        return of(String.valueOf(offset.get("file")), offset.get("pos") instanceof Number pos ? pos.longValue() : 0);
    }

    /** The name of its file, given that of another file of the log. */
    String fileNamedLike(String other) {
        return StringUtils.substringBeforeLast(other, ".") + '.' + StringUtils.leftPad(Long.toString(file), 6, '0');
    }

    @Override
    public int compareTo(BinlogPoint other) {
        return ORDER.compare(this, other);
    }
}
