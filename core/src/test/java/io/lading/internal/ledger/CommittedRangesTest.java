package io.lading.internal.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import io.lading.Counts;
import io.lading.internal.row.Row;
import io.lading.internal.row.RowBlock;
import io.lading.internal.value.WireBuffer;
import java.util.List;
import org.junit.jupiter.api.Test;

class CommittedRangesTest {
    private static final FileRange FIRST_FILE = new FileRange(0, 1);

    private static Row row(int file, long position, int key) {
        WireBuffer sortKey = new WireBuffer(1);
        sortKey.append((byte) key);
        WireBuffer values = new WireBuffer(1);
        values.append((byte) '\n');
        RowBlock block = new RowBlock(64);
        block.add(0, Row.position(file, position), position, sortKey, values);
        return block.get(0, new Row());
    }

    private static CommittedRange through(FileRange files, RowPosition last) {
        return CommittedRange.atStartOf(files).plus(last, new RowDigest(1, 1), Counts.ofInserted(3), 0, 0);
    }

    @Test
    void rowsAreCoveredByKeyAndThenByPosition() {
        CommittedRange range = through(FIRST_FILE, RowPosition.at(row(0, 10, 5)));
        CommittedRanges committed = new CommittedRanges(List.of(range), null);

        assertThat(committed.rangeOf(row(0, 99, 4))).isEqualTo(range);
        assertThat(committed.rangeOf(row(0, 10, 5))).isEqualTo(range);
        assertThat(committed.rangeOf(row(0, 11, 5))).isNull();
        assertThat(committed.rangeOf(row(0, 1, 6))).isNull();
    }

    @Test
    void aRangeThatEndsAKeyCoversItsRowsAtAnyPosition() {
        CommittedRange range = through(FIRST_FILE, RowPosition.afterKeyOf(row(0, 10, 5)));
        assertThat(new CommittedRanges(List.of(range), null).rangeOf(row(0, 999, 5)))
                .isEqualTo(range);
    }

    @Test
    void filesAddedLaterAreNotCoveredAndGetARangeOfTheirOwn() {
        CommittedRanges committed =
                new CommittedRanges(List.of(through(FIRST_FILE, RowPosition.at(row(0, 10, 5)))), null);

        assertThat(committed.rangeOf(row(1, 0, 1))).isNull();
        assertThat(committed.fileRanges(1)).containsExactly(FIRST_FILE);
        assertThat(committed.fileRanges(3)).containsExactly(FIRST_FILE, new FileRange(1, 3));
    }

    @Test
    void aRepairedRowInsideARangeIsStillToBeWritten() {
        CommittedRange range = through(FIRST_FILE, RowPosition.at(row(0, 10, 5)));
        Row repaired = row(0, 20, 3);
        CommittedRanges committed = new CommittedRanges(
                List.of(range), new CommittedRanges.RepairedRow(repaired.position(), range, new RowDigest(2, 2)));

        assertThat(committed.rangeOf(repaired)).isNull();
        assertThat(committed.rangeOf(row(0, 21, 3))).isEqualTo(range);
    }
}
