// java: -Xmx64m -XX:+UseSerialGC
import com.sun.management.*;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.util.*;
import java.util.concurrent.*;
import javax.management.*;
import javax.management.openmbean.CompositeData;

/** The memory beans follow the heap, notify their listeners, and every platform attribute can be read. */
public class MemoryMonitoring {
    static byte[][] kept;

    public static void main(String[] args) throws Exception {
        BlockingQueue<Notification> collections = new LinkedBlockingQueue<>(), thresholds = new LinkedBlockingQueue<>();
        GarbageCollectorMXBean full = null;
        for (GarbageCollectorMXBean collector : ManagementFactory.getPlatformMXBeans(GarbageCollectorMXBean.class)) {
            System.out.println(collector.getName() + " " + Arrays.toString(collector.getMemoryPoolNames()));
            full = collector;
        }
        ((NotificationEmitter) full).addNotificationListener((n, _) -> collections.add(n), null, null);
        ((NotificationEmitter) ManagementFactory.getMemoryMXBean()).addNotificationListener((n, _) -> thresholds.add(n), null, null);
        MemoryPoolMXBean old = ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getType() == MemoryType.HEAP && pool.isUsageThresholdSupported()).findFirst().get();
        old.setCollectionUsageThreshold(16 << 20);

        kept = new byte[20 << 10][1008];
        long count = full.getCollectionCount();
        System.gc();
        System.out.println(old.getName() + " " + (old.getUsage().getUsed() >> 20 >= 16) + " " + (full.getCollectionCount() > count));
        System.out.println(thresholds.take().getType() + " " + old.isCollectionUsageThresholdExceeded());
        GarbageCollectionNotificationInfo told;
        do told = GarbageCollectionNotificationInfo.from((CompositeData) collections.take().getUserData());
        while (!told.getGcCause().equals("System.gc()"));
        System.out.println(told.getGcName() + ": " + told.getGcAction());
        kept = null;
        System.gc();
        GcInfo last = full.getLastGcInfo();
        System.out.println(last.getMemoryUsageBeforeGc().size() == last.getMemoryUsageAfterGc().size() && last.getId() > count);
        System.out.println(old.getPeakUsage().getUsed() >> 20 >= 16);

        HotSpotDiagnosticMXBean diagnostic = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        System.out.println(diagnostic.getVMOption("MaxHeapSize").getValue() + " " + diagnostic.getVMOption("ObjectAlignmentInBytes"));
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        for (ObjectName name : server.queryNames(new ObjectName("java.*:*"), null)) {
            for (MBeanAttributeInfo attribute : server.getMBeanInfo(name).getAttributes()) {
                try {
                    server.getAttribute(name, attribute.getName());
                } catch (RuntimeMBeanException e) {
                    if (!attribute.getName().matches(".*Threshold.*|BootClassPath")) System.out.println(name + " " + attribute.getName() + " " + e);
                }
            }
        }
    }
}
