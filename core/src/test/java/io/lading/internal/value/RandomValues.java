package io.lading.internal.value;

import io.lading.internal.server.ServerFlavor;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.UUID;
import java.util.function.Supplier;

/** Random values for each type, spelled as the server prints them. */
final class RandomValues {
    /**
     * @param shown the SQL that prints the column {@code %s} as the value was spelled; null if none does
     * @param ordered whether sort keys follow the server's order exactly
     */
    record Kind(String definition, String shown, boolean ordered, Supplier<String> values) {}

    private static final String AS_IS = "CONCAT(%s)";
    private static final String ANY_TEXT = "aAbB zZ_~09\\\t\n\r\0'\"éÉßı€日🚢";

    private final Random random;

    RandomValues(Random random) {
        this.random = random;
    }

    List<Kind> kinds(ServerFlavor flavor) {
        List<Kind> kinds = new ArrayList<>();
        List<String> integers = List.of("tinyint", "smallint", "mediumint", "int", "bigint");
        for (int i = 0; i < integers.size(); i++) {
            int bits = i == 4 ? 64 : 8 * (i + 1);
            kinds.add(exact(integers.get(i), () -> signed(bits - 1).toString()));
            kinds.add(exact(integers.get(i) + " unsigned", () -> unsigned(bits).toString()));
        }
        kinds.add(new Kind("bit(37)", "%s + 0", true, () -> unsigned(37).toString()));
        kinds.add(exact("decimal(9,2)", () -> new BigDecimal(signed(29), 2).toPlainString()));
        kinds.add(exact("decimal(65,30)", () -> new BigDecimal(signed(215), 30).toPlainString()));
        kinds.add(exact("double(12,3)", () -> new BigDecimal(signed(39), 3).toPlainString()));
        kinds.add(new Kind("float", null, true, () -> Float.toString(random.nextFloat() * scale(38))));
        kinds.add(new Kind("float", null, true, () -> new BigDecimal(signed(40), 6).toPlainString()));
        kinds.add(new Kind("double", null, true, this::anyDouble));
        kinds.add(exact("year", () -> Integer.toString(random.nextInt(1901, 2156))));
        kinds.add(exact("date", () -> dateTime("uuuu-MM-dd", -62_135_596_800L, 253_402_300_799L)));
        kinds.add(
                exact("datetime(6)", () -> dateTime("uuuu-MM-dd HH:mm:ss.SSSSSS", -62_135_596_800L, 253_402_300_799L)));
        kinds.add(exact("timestamp(2) null", () -> dateTime("uuuu-MM-dd HH:mm:ss.SS", 1, Integer.MAX_VALUE)));
        kinds.add(exact("time(3)", this::duration));
        kinds.add(new Kind("varbinary(9)", "CONCAT('bytes:', HEX(%s))", true, () -> bytes(random.nextInt(10))));
        kinds.add(new Kind("binary(3)", "CONCAT('bytes:', HEX(%s))", true, () -> bytes(3)));
        kinds.add(exact("enum('z','2','a','1')", () -> text("z2a1", 1, 1)));
        kinds.add(new Kind(
                "set('z','2','a')",
                null,
                true,
                () -> String.join(",", text("z2a", 1, 4).split(""))));
        kinds.add(new Kind("text", AS_IS, false, () -> "x" + text(ANY_TEXT, 0, 40)));
        kinds.add(new Kind("varchar(9) character set cp1251", AS_IS, false, () -> text("aЖж€ \t", 1, 9)));
        for (String collation : collations(flavor)) {
            kinds.add(new Kind("varchar(3) collate " + collation, AS_IS, false, () -> text("aA- éE_\t", 1, 3)));
        }
        kinds.add(new Kind("json", null, false, () -> json(0)));
        kinds.add(new Kind("linestring", null, false, this::line));
        if (flavor == ServerFlavor.MARIADB) {
            kinds.add(exact("uuid", this::uuid));
            kinds.add(new Kind("inet6", null, true, () -> text("0123abc", 1, 4) + "::" + text("01f", 0, 4)));
            kinds.add(exact("inet4", () -> random.nextInt(256) + ".0." + random.nextInt(256) + ".9"));
        }
        return kinds;
    }

    private static List<String> collations(ServerFlavor flavor) {
        return List.of(
                "utf8mb4_bin",
                "utf8mb4_general_ci",
                "utf8mb4_unicode_ci",
                "latin1_swedish_ci",
                flavor == ServerFlavor.MYSQL ? "utf8mb4_0900_ai_ci" : "utf8mb4_uca1400_ai_ci",
                flavor == ServerFlavor.MYSQL ? "utf8mb4_0900_bin" : "utf8mb4_nopad_bin");
    }

    private static Kind exact(String definition, Supplier<String> values) {
        return new Kind(definition, AS_IS, true, values);
    }

    private BigInteger unsigned(int bits) {
        return new BigInteger(random.nextBoolean() ? bits : random.nextInt(bits + 1), random);
    }

    private BigInteger signed(int bits) {
        return random.nextBoolean() ? unsigned(bits) : unsigned(bits).not();
    }

    private float scale(int maxPower) {
        return (float) Math.pow(10, random.nextInt(-maxPower + 8, maxPower)) * (random.nextBoolean() ? 1 : -1);
    }

    private String anyDouble() {
        double value = Double.longBitsToDouble(random.nextLong());
        return Double.toString(Double.isFinite(value) && random.nextBoolean() ? value : random.nextGaussian() * 1000);
    }

    private String dateTime(String pattern, long first, long last) {
        return LocalDateTime.ofEpochSecond(random.nextLong(first, last), random.nextInt(1_000_000_000), ZoneOffset.UTC)
                .format(DateTimeFormatter.ofPattern(pattern, Locale.ROOT));
    }

    private String duration() {
        return String.format(
                Locale.ROOT,
                "%s%02d:%02d:%02d.%03d",
                random.nextBoolean() ? "-" : "",
                random.nextInt(838),
                random.nextInt(60),
                random.nextInt(60),
                random.nextInt(1, 1000));
    }

    private String bytes(int count) {
        byte[] bytes = new byte[count];
        random.nextBytes(bytes);
        return "bytes:" + HexFormat.of().withUpperCase().formatHex(bytes);
    }

    private String uuid() {
        return new UUID(random.nextLong() & ~0x8000L, random.nextLong()).toString();
    }

    private String line() {
        return "LINESTRING(" + anyDouble() + " " + anyDouble() + ", " + anyDouble() + " 0)";
    }

    private String json(int depth) {
        return switch (random.nextInt(depth == 0 ? 0 : 1, depth == 0 ? 2 : depth < 3 ? 6 : 5)) {
            case 0, 5 -> "{\"z\": " + json(depth + 1) + ",\n\"é\":" + json(depth + 1) + ", \"aa\": null}";
            case 1 -> "[" + (depth < 3 ? json(depth + 1) : "") + "]";
            case 2 -> '"' + text("aé🚢/ ", 0, 5) + "\\t\\u0041\"";
            case 3 -> signed(63).toString();
            default -> new BigDecimal(signed(40), random.nextInt(-8, 20)).toString();
        };
    }

    String text(String alphabet, int least, int most) {
        int[] letters = alphabet.codePoints().toArray();
        StringBuilder text = new StringBuilder();
        for (int i = random.nextInt(least, most + 1); i > 0; i--) {
            text.appendCodePoint(letters[random.nextInt(letters.length)]);
        }
        return text.toString();
    }
}
