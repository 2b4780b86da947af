package dev.landfall.connector.row;

import java.math.BigDecimal;

/**
 * How many of a table's rows may be rejected, or lost, before its load is given up.
 *
 * @param amount rows, or per cent of them all
 */
public record RowLimit(BigDecimal amount, boolean percentage) {

    public static final RowLimit ANY = new RowLimit(BigDecimal.valueOf(100), true);

    /** Past the limit a load still looks for this many more rejects, so that they can all be corrected in one go. */
    public static final int GATHERED = 10_000;

    private static final BigDecimal HUNDRED = BigDecimal.valueOf(100);

    /** Reads {@code 25} or {@code 0.5%}. */
    public static RowLimit parse(String text) {
        if (text.matches("\\d{1,18}")) {
            return new RowLimit(new BigDecimal(text), false);
        }
        if (text.matches("(\\d{1,3}|\\d{0,3}\\.\\d{1,12}) ?%")) {
            BigDecimal share = new BigDecimal(text.replace("%", "").strip());
            if (share.compareTo(HUNDRED) <= 0) {
                return new RowLimit(share, true);
            }
        }
        throw new IllegalArgumentException("a count such as 25, or a percentage such as 0.5%");
    }

    /** The verdict, once all rows are read. */
    public boolean passedBy(long rejected, long read) {
        return BigDecimal.valueOf(rejected).compareTo(allowed(read)) > 0;
    }

    /** How many of some more rows may be rejected, after the earlier ones that the limit also covers. */
    public long left(RowCounts earlier, long moreRows) {
        return Math.max(0, allowed(earlier.read() + moreRows).longValue() - earlier.rejected());
    }

    private BigDecimal allowed(long read) {
        return percentage ? amount.multiply(BigDecimal.valueOf(read)).movePointLeft(2) : amount;
    }

    /** Whether reading on is pointless. Any share above zero can be judged only at the end. */
    public boolean gatheredEnough(long rejected) {
        return (!percentage || amount.signum() == 0) && rejected - GATHERED >= amount.longValue();
    }

    @Override
    public String toString() {
        return amount.toPlainString() + (percentage ? "%" : "");
    }
}
