package io.lading.internal.source;

import static io.lading.internal.source.TestFiles.open;
import static io.lading.internal.source.TestFiles.rows;
import static io.lading.internal.source.TestFiles.spell;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.lading.internal.source.TestFiles.Row;
import io.lading.spi.ReadSettings;
import io.lading.spi.RowReader;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A file is spelled as its header ("-" for none) and rows ("!" for a fault), with "/" between cells. */
class DetectionTest {
    static List<Arguments> delimitersAndQuotes() {
        return List.of(
                arguments("", "-"),
                arguments("\n\n", "-"),
                arguments("a\tb\n1,5\t2,5\n", "a/b 1,5/2,5"),
                arguments("a|b\n1|x,y\n", "a/b 1/x,y"),
                arguments("1\001\"x\n2\001\"y\"\n", "- 1/\"x 2/\"y\""),
                arguments("1,5;2,5\n3,5;4,5\n", "- 1,5/2,5 3,5/4,5"),
                arguments("1,a;b\n2,c;d\n", "- 1/a;b 2/c;d"),
                arguments("name;price, EUR\nx;1,5\ny;2,5\n", "name/price, EUR x/1,5 y/2,5"),
                arguments("id,tags\n1,a;b;c\n2,d;e;f\n", "id/tags 1/a;b;c 2/d;e;f"),
                arguments("sep=;\na,b;c\n1,2;3\n", "a,b/c 1,2/3"),
                arguments("a, b\n1, \"x, y\"\n2, z\n", "a/b 1/x, y 2/z"),
                arguments("a, b\n1,\"x\"\n2,\n3, z\n", "a/b 1/x 2/ 3/z"),
                arguments("a,b\n1,\"t\nk|v\n1|2\n3|4\"\n", "a/b 1/t\nk|v\n1|2\n3|4"),
                arguments("a | b\n1 | x\n", "a/b 1/x"),
                arguments("a,b\n1,'x,y'\n2,z\n", "a/b 1/x,y 2/z"),
                arguments("'a','b'\n'1','it''s'\n", "a/b 1/it's"),
                arguments("a,b\n1,'tis\n2,'x'\n3,y\n", "a/b 1/'tis 2/'x' 3/y"),
                arguments("a\tb\n1\t\"Al\" Bo\n2\t\"x\"\n", "a/b 1/\"Al\" Bo 2/\"x\""),
                arguments("a\tb\n1\t\"x\n2\ty\"\n", "a/b 1/\"x 2/y\""),
                arguments("a\tb\n1\t\"x\ny\"\n", "a/b 1/x\ny"),
                arguments("a,b,\n1,2,\n3,,\n", "a/b 1/2 3/"),
                arguments("a,b\n1,2,\n3,4,\n", "a/b 1/2 3/4"),
                arguments("a,b,\n1,2\n3,4\n", "a/b 1/2 3/4"),
                arguments("a,b,,\n1,2,,\n", "a/b 1/2"),
                arguments("a,b,\n1,2,\n3,4,x\n", "a/b/ 1/2/ 3/4/x"),
                arguments("1,x,\n2,y,\n", "- 1/x/ 2/y/"));
    }

    static List<Arguments> oneColumn() {
        return List.of(
                arguments("price\n1,5\n2,25\n", "price 1,5 2,25"),
                arguments("full name\nLee, Ann\nRay, Bo\nOde, Cy\n", "full name Lee, Ann Ray, Bo Ode, Cy"),
                arguments("name\n\"Lee, Ann\"\nBo\n", "name Lee, Ann Bo"),
                arguments("note\nx;y\nz\nw\n", "note x;y z w"),
                arguments("id\n1\n2,x\n3\n", "id 1 ! 3"),
                arguments("1\n2\n", "- 1 2"),
                arguments("Ids to load\n\nid\n1\n2\n", "id 1 2"));
    }

    static List<Arguments> headers() {
        return List.of(
                arguments("a,b\n", "a/b"),
                arguments("1,x\n", "- 1/x"),
                arguments("name,city\nAnn,Rome\n", "name/city Ann/Rome"),
                arguments("Ann,a@example.org\nBo,b@example.org\n", "- Ann/a@example.org Bo/b@example.org"),
                arguments("land,2019,2020\nx,1.5,2\ny,3,4\n", "land/2019/2020 x/1.5/2 y/3/4"),
                arguments("id,2019\n1,5\n2,6\n", "id/2019 1/5 2/6"),
                arguments("Ann,1990,2001\nBo,1985,1999\n", "- Ann/1990/2001 Bo/1985/1999"),
                arguments(",0,1\n0,0.5,0.25\n1,0.75,0.5\n", "/0/1 0/0.5/0.25 1/0.75/0.5"),
                arguments(",name\n0,x\n1,y\n", "/name 0/x 1/y"),
                arguments("x,,\ny,1,2\n", "- x// y/1/2"),
                arguments("x,\\N\ny,z\n", "- x/\\N y/z"),
                arguments("oops,2.5,3\n1,2.5,4\n2,1.5,5\n", "- oops/2.5/3 1/2.5/4 2/1.5/5"),
                arguments("#id,name\n1,x\n", "#id/name 1/x"),
                arguments("\"a\nb\",c\n1,2\n", "a\nb/c 1/2"));
    }

    static List<Arguments> rareDelimiters() {
        return List.of(
                arguments("a||b\n1||x\n2||\n", "a/b 1/x 2/"),
                arguments("a||b\n1||x|y\n2||z\n", "a/b 1/x|y 2/z"),
                arguments("1||x||5\n2||||6\n", "- 1/x/5 2//6"),
                arguments("1||x\n2|y|z\n", "- 1//x 2/y/z"),
                arguments("a|~|b|~|c\n1|~||~|x,y\n", "a/b/c 1//x,y"),
                arguments("1::Up, The::a|b\n2::Jaws::c\n3::Big::d|e|f\n", "- 1/Up, The/a|b 2/Jaws/c 3/Big/d|e|f"),
                arguments("id~name\n1~x\n", "id/name 1/x"),
                arguments("id\037name\n1\037x\n", "id/name 1/x"),
                arguments("id:name\n1:x\n2:y\n", "id/name 1/x 2/y"),
                arguments("x:y\n1:20\n2:30\n", "x/y 1/20 2/30"),
                arguments("x y z\n1 2.5 3\n4 5.5 6\n", "x/y/z 1/2.5/3 4/5.5/6"),
                arguments("id name at\n1 \"Lee, Ann\" 10:30\n2 Bo 11:00\n", "id/name/at 1/Lee, Ann/10:30 2/Bo/11:00"),
                arguments("\"a\" \"b\"\n\"x y\" \"z\"\n", "a/b x y/z"),
                arguments("1|$5\n2|$6\n", "- 1/$5 2/$6"),
                arguments("id,type\n1,a::b\n2,c::d\n", "id/type 1/a::b 2/c::d"),
                arguments("type\nstd::map\nstd::set\n", "type std::map std::set"),
                arguments("full name\nAnn Lee\nBo Ray\n", "full name Ann Lee Bo Ray"),
                arguments("made at\n2024-01-05 10:30\n2024-01-06 11:00\n", "made at 2024-01-05 10:30 2024-01-06 11:00"),
                arguments("day of sale\n5 Jan 2024\n6 Jan 2024\n", "day of sale 5 Jan 2024 6 Jan 2024"),
                arguments("10:30:00\n11:00:00\n", "- 10:30:00 11:00:00"),
                arguments("https://a.example\nhttps://b.example\n", "- https://a.example https://b.example"));
    }

    static List<Arguments> rowsThatAreNoData() {
        return List.of(
                arguments("a,b\na,\"b\"\n1,2\na,b\n3,4\n", "a/b 1/2 3/4"),
                arguments("item,mass\n,kg\nx,1\ny,2\n", "item/mass x/1 y/2"),
                arguments("at,t,v\n(s),[\u00b0C],m/s\n1,2,3\n4,5,6\n", "at/t/v 1/2/3 4/5/6"),
                arguments("item,size\nx,m\ny,1\nz,2\n", "item/size x/m y/1 z/2"),
                arguments(
                        "shop,sales,,costs\n,net,gross,all\nx,1,2,3\ny,4,5,6\n",
                        "shop/sales net/sales gross/costs all x/1/2/3 y/4/5/6"),
                arguments("n,a,b\nx,unknown,none\ny,1,2\nz,3,4\n", "n/a/b x/unknown/none y/1/2 z/3/4"),
                arguments("n,a\nx,1\ny,2.5\n\nTotal,3.5\n,\n", "n/a x/1 y/2.5"),
                arguments("n;a;b\nx;1.000,5;1\ny;-2;3\nGrand total:;998,5;2\n", "n/a/b x/1.000,5/1 y/-2/3"),
                arguments("firm,a\nBP,1\nEni,2\nTotal,4\n", "firm/a BP/1 Eni/2 Total/4"),
                arguments("n,a\nx,1\ny,2\nTotal Oil,3\n", "n/a x/1 y/2 Total Oil/3"));
    }

    static List<Arguments> titlesAndDamage() {
        return List.of(
                arguments("Sales\nid,n\n1,2\n", "id/n 1/2"),
                arguments("Sales, north\nid,n\n1,2\n", "id/n 1/2"),
                arguments("Sales, north\nMade today\n\nid;n\n1;2,5\n", "id/n 1/2,5"),
                arguments("Sales,,\n,,\nid,n,m\n1,2,3\n", "id/n/m 1/2/3"),
                arguments("\"Best\" sales\nid,n\n1,2\n", "id/n 1/2"),
                arguments("All our staff\nname,city\nAnn,Rome\n", "name/city Ann/Rome"),
                arguments("# made today\n# by a, b, c\n1,2\n3,4\n", "- 1/2 3/4"),
                arguments("Sales\n1,x\n3,y\n", "- ! 1/x 3/y"),
                arguments("# name,city\nAnn,Rome\nBo,Oslo\n", "# name/city Ann/Rome Bo/Oslo"),
                arguments("a,b\r\r\n1,2\r\r\nx,y\r\r\n3,4\r\r\n", "a/b 1/2 x/y 3/4"),
                arguments("a\"b\",c\n1,2,\n3,4,\n", "a\"b\"/c ! !"),
                arguments("1,x\n2,y,3\n4,z,5\n", "- ! 2/y/3 4/z/5"),
                arguments("1,\"x\n2,y\n3,z\n", "- ! 2/y 3/z"),
                arguments("a,b,c\n1\n2,3,4\n", "a/b/c ! 2/3/4"),
                arguments("a,b,c\nx\nu,v,w\nr,s,t\n", "a/b/c ! u/v/w r/s/t"),
                arguments("a,bc\n1,2,3\n4,5,6\n", "a/bc ! !"),
                arguments("name city\nAnn,Rome\nBo,Oslo\n", "name city ! !"));
    }

    @ParameterizedTest
    @MethodSource({
        "delimitersAndQuotes",
        "oneColumn",
        "headers",
        "rareDelimiters",
        "rowsThatAreNoData",
        "titlesAndDamage"
    })
    void readsAsMeant(String text, String expected) throws Exception {
        assertThat(spell(open(text, ReadSettings.DETECT))).isEqualTo(expected);
    }

    @ParameterizedTest
    @MethodSource({"delimitersAndQuotes", "oneColumn", "headers", "rareDelimiters"})
    void rawRowsReadTheSameAgain(String text, String expected) throws Exception {
        RowReader reader = open(text, ReadSettings.DETECT);
        StringBuilder raw = new StringBuilder(new String(reader.rawHeader(), StandardCharsets.UTF_8));
        rows(reader, 64).forEach(row -> raw.append(row.raw()).append('\n'));
        assertThat(spell(open(raw.toString(), reader.rawSettings()))).isEqualTo(expected);
    }

    @Test
    void knownNamesSettleWhatTheTextCannot() throws Exception {
        assertThat(spell(open(" ID ,2019\n1,2018\n", ReadSettings.DETECT, "id", "2019")))
                .isEqualTo(" ID /2019 1/2018");
        assertThat(spell(open("a,b,c;d\nu,v,w;x\n", ReadSettings.DETECT, "a,b,c", "d")))
                .isEqualTo("a,b,c/d u,v,w/x");
        assertThat(spell(open("Our staff\nname,city\nAnn,Rome\n", ReadSettings.DETECT, "name", "city")))
                .isEqualTo("name/city Ann/Rome");
        assertThat(spell(open("1|x|\n2|y|\n", ReadSettings.DETECT, "id", "name")))
                .isEqualTo("- 1/x 2/y");
    }

    @Test
    void neverOverrulesASetting() throws Exception {
        assertThat(spell(open(
                        "a,b\n1,2\n",
                        ReadSettings.builder().delimiter(";").header(false).build())))
                .isEqualTo("- a,b 1,2");
        assertThat(spell(open(
                        "1,\"2\"\n3,4\n",
                        ReadSettings.builder().quote("").header(true).build())))
                .isEqualTo("1/\"2\" 3/4");
        assertThat(spell(open("a,b\n", ReadSettings.builder().format("tsv").build())))
                .isEqualTo("a,b");
        assertThat(spell(open(
                        "Sales\na,b\n1,2\n", ReadSettings.builder().skipLines(0).build())))
                .isEqualTo("Sales ! !");
    }

    @Test
    void skipsPhysicalLinesBeyondTheSample() throws Exception {
        ReadSettings settings = ReadSettings.builder().skipLines(50_000).build();
        RowReader reader = open("\"x\r\n".repeat(50_000) + "a,b\n1,2\n", settings);
        assertThat(spell(reader)).isEqualTo("a/b 1/2");
        assertThat(rows(reader, 64)).extracting(Row::line).containsExactly(50_002L);
    }

    @Test
    void saysWhatItFoundAndPassedOver() {
        RowReader reader = open("Sales\n\na;b;\n1;2;\n", ReadSettings.DETECT);
        assertThat(reader.description()).isEqualTo("CSV, semicolons, with a header");
        assertThat(TestFiles.notes(reader))
                .containsExactly(
                        "Skipped lines 1 to 2 as a title or comment; --skip-lines overrules that.",
                        "Skipped the delimiter at the end of each line.");
    }

    @Test
    void keepsASecondHeaderAsARowAndSaysSo() throws Exception {
        RowReader reader = open("Item,Stock\nsku,left\nx,1\ny,2\n", ReadSettings.DETECT);
        assertThat(spell(reader)).isEqualTo("Item/Stock sku/left x/1 y/2");
        assertThat(TestFiles.notes(reader)).singleElement().asString().contains("Line 2", "--skip-lines 1");
    }

    @Test
    void asksWhereTheDelimiterIsUnclear() throws Exception {
        assertThatThrownBy(() -> open("1||x\n2||y\n", ReadSettings.DETECT))
                .hasMessageContainingAll("--delimiter '||' for 2", "--delimiter '|' for 3");
        assertThatThrownBy(() -> open("net amount\n1 234\n5 678\n", ReadSettings.DETECT))
                .hasMessageContainingAll("--delimiter ' '", "one column");
        assertThat(spell(open("1||x\n2||y\n", ReadSettings.DETECT, "a", "b", "c")))
                .isEqualTo("- 1//x 2//y");
        assertThat(spell(open("a b\nx y\n", ReadSettings.DETECT, "a", "b"))).isEqualTo("a/b x/y");
    }

    @Test
    void findsTotalsBeyondTheSampleUnlessToldNotTo() throws Exception {
        String text = "item,n\n" + "pen,2\n".repeat(20_000) + "Total,40000\n";
        RowReader reader = open(text, ReadSettings.DETECT);
        assertThat(rows(reader, 4096)).hasSize(20_000);
        assertThat(TestFiles.notes(reader)).singleElement().asString().contains("line 20002", "--skip-lines 0");
        assertThat(rows(open(text, ReadSettings.builder().skipLines(0).build()), 4096))
                .hasSize(20_001);
    }

    @Test
    void rawRowsKeepTheNamesOfATwoRowHeader() {
        RowReader reader = open("shop,sales,\nname,net,gross\nx,1,2\ny,4,5\n", ReadSettings.DETECT);
        RowReader again = open(new String(reader.rawHeader(), StandardCharsets.UTF_8), reader.rawSettings());
        assertThat(again.header()).containsExactly("shop name", "sales net", "sales gross");
    }

    @Test
    void asksWhereTheFirstLineIsUnclear() {
        assertThatThrownBy(() -> open("land,2019\nx,5\ny,6\n", ReadSettings.DETECT))
                .hasMessageContainingAll("line 1", "--header", "--no-header");
        assertThatThrownBy(() -> open("a,\"b\n1,2\n", ReadSettings.DETECT))
                .hasMessageContainingAll("line 1", "header", "quote");
    }

    @Test
    void aRepeatedHeaderDoesNotHideARowOfUnits() throws Exception {
        RowReader reader = TestFiles.open("id,weight\n,kg\n1,2\n2,3\nid,weight\n3,4\n", ReadSettings.DETECT);

        assertThat(TestFiles.rows(reader, 64)).extracting(TestFiles.Row::raw).containsExactly("1,2", "2,3", "3,4");
    }
}
