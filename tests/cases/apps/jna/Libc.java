import com.sun.jna.*;
import com.sun.jna.ptr.*;
import java.nio.ByteBuffer;
import java.util.*;

public class Libc {
    public interface C extends Library {
        interface Comparison extends Callback { int invoke(Pointer a, Pointer b); }
        interface Start extends Callback { Pointer invoke(Pointer argument); }

        @Structure.FieldOrder({"quot", "rem"})
        class Division extends Structure implements Structure.ByValue { public long quot, rem; }

        @Structure.FieldOrder({"second", "minute", "hour", "day", "month", "year", "weekday", "yearDay", "summer", "offset", "zone"})
        class Time extends Structure {
            public int second, minute, hour, day, month, year, weekday, yearDay, summer;
            public long offset;
            public String zone;
        }

        int snprintf(byte[] buffer, long size, String format, Object... values);
        long wcslen(WString text);
        Division ldiv(long a, long b);
        Pointer gmtime_r(LongByReference seconds, Time result);
        void qsort(int[] values, long count, long size, Comparison comparison);
        Pointer memset(ByteBuffer buffer, int value, long size);
        int chdir(String path) throws LastErrorException;
        int pthread_create(LongByReference thread, Pointer attributes, Start start, Pointer argument);
        int pthread_join(long thread, PointerByReference result);
    }

    static class Direct {
        static { Native.register("m"); }
        static native double cbrt(double x);
        static native float fmaxf(float a, float b);
    }

    public static void main(String[] args) {
        C c = Native.load("c", C.class);
        byte[] buffer = new byte[64];
        c.snprintf(buffer, buffer.length, "%s %d %.2f", "text", 42, 2.5);
        System.out.println(Native.toString(buffer) + " " + c.wcslen(new WString("caf\u00e9")));
        C.Division division = c.ldiv(47, 5);
        C.Time time = new C.Time();
        c.gmtime_r(new LongByReference(1_000_000_000), time);
        System.out.println(List.of(division.quot, division.rem, time.year, time.month, time.day, time.hour, time.zone));

        int[] values = new Random(1).ints(20_000).toArray();
        c.qsort(values, values.length, 4, (a, b) -> Integer.compare(b.getInt(0), a.getInt(0)));
        System.out.println(values[0] + " " + Arrays.hashCode(values));
        for (ByteBuffer bytes : List.of(ByteBuffer.allocate(8), ByteBuffer.allocateDirect(8))) {
            c.memset(bytes, 7, 5);
            System.out.printf("%x%n", bytes.getLong());
        }
        try {
            c.chdir("/absent");
        } catch (LastErrorException e) {
            System.out.println(e.getMessage());
        }

        Thread main = Thread.currentThread();
        C.Start start = argument -> new Pointer(Pointer.nativeValue(argument) + (Thread.currentThread() == main ? 0 : 1));
        var thread = new LongByReference();
        var result = new PointerByReference();
        c.pthread_create(thread, null, start, new Pointer(41));
        c.pthread_join(thread.getValue(), result);
        java.lang.ref.Reference.reachabilityFence(start);
        System.out.println(Pointer.nativeValue(result.getValue()));

        double sum = 0;
        for (int i = 0; i < 200_000; i++) sum += Direct.cbrt(i) + Direct.fmaxf(i, 100);
        System.out.println(sum);
    }
}
