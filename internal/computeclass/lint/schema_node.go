package lint

import (
	"math"

	"github.com/samber/lo"
)

// This file has the settings of a node's kubelet and kernel.

func kubeletSchema() schema {
	const decimal = `\d+(\.\d+)?`
	duration := matching(`^(`+decimal+`([nuµm]?s|m|h))+$`, "a duration such as 1m30s")
	percent := matching(`^`+decimal+`%$`, "a percentage such as 10%")
	signals := func(s schema) fields {
		return same(s, "memoryAvailable", "pidAvailable", "nodefsAvailable", "nodefsInodesFree", "imagefsAvailable", "imagefsInodesFree")
	}
	return object(fields{
		"cpuManagerPolicy":  oneOf("none", "static"),
		"cpuCfsQuota":       boolean,
		"cpuCfsQuotaPeriod": matching(`^[1-9]\d*m?s$`, "a period such as 100ms"),
		"memoryManager":     object(fields{"policy": oneOf("None", "Static")}),
		"topologyManager": object(fields{
			"policy": oneOf("none", "best-effort", "restricted", "single-numa-node"), "scope": oneOf("container", "pod"),
		}),
		"reservedResourcesConfig": object(same(integer, "cpuReservedMillicore", "memoryReservedMib")),
		"podPidsLimit":            between(1024, 1<<22),
		"singleProcessOOMKill":    boolean,
		"crashLoopBackOff":        object(fields{"maxContainerRestartPeriod": duration}),
		"allowedUnsafeSysctls": listOf(
			matching(`^([a-z\d]([a-z\d_-]*[a-z\d])?[./])*([a-z\d][a-z\d_-]*)?[a-z\d*]$`, "a sysctl, or a pattern such as net.*").upTo(253),
		).upTo(100),

		"containerLogMaxFiles":        between(2, 10),
		"containerLogMaxWorkers":      between(1, 10),
		"containerLogMaxSize":         matching(`^(`+decimal+`[KMG]i)+$`, "a size such as 10Mi"),
		"containerLogMonitorInterval": seconds(3, 300),

		"imageGcLowThresholdPercent":  between(10, 84),
		"imageGcHighThresholdPercent": between(11, 85),
		"imageMinimumGcAge":           duration,
		"imageMaximumGcAge":           duration,
		"maxParallelImagePulls":       between(2, 5),

		"evictionSoft":                     object(signals(percent).and(fields{"memoryAvailable": matching(`^`+decimal+`[KMG]i$`, "a size such as 200Mi")})),
		"evictionSoftGracePeriod":          object(signals(duration)),
		"evictionMinimumReclaim":           object(signals(percent)),
		"evictionMaxPodGracePeriodSeconds": between(0, 300),

		"shutdownGracePeriodSeconds":             integer.among("0", "30", "120"),
		"shutdownGracePeriodCriticalPodsSeconds": between(0, 120),
	}).checked(kubeletOrder)
}

func linuxSchema() schema {
	prefixed := func(prefix string, choices ...string) schema {
		return oneOf(lo.Map(choices, func(choice string, _ int) string { return prefix + choice })...)
	}
	resolver := listOf(object(fields{"key": text.notEmpty(), "value": listOf(text).upTo(256)}, "key"))
	swapSize := func(mostPercent float64) schema {
		return object(fields{"swapSizeGib": atLeast(1), "swapSizePercent": between(1, mostPercent)}).checked(onlyOne("swapSizeGib", "swapSizePercent"))
	}
	return object(fields{
		"sysctls":                          sysctlsSchema(),
		"timeZone":                         text.upTo(256),
		"accurateTimeConfig":               object(fields{"enablePtpKvmTimeSync": boolean}),
		"additionalEtcHosts":               listOf(object(same(text.notEmpty(), "host", "ip"), "host", "ip")),
		"additionalEtcResolvConf":          resolver,
		"additionalEtcSystemdResolvedConf": resolver,
		"customNodeInit": object(fields{"initScript": object(fields{
			"gcsUri": text.upTo(1024), "gcsGeneration": integer, "gcpSecretManagerSecretUri": text.upTo(256), "args": listOf(text.within(1, 512)).upTo(50),
		})}),
		"diskIoScheduler":            object(same(oneOf("mq-deadline", "bfq", "kyber", "none"), "nodeSystemIoScheduler", "nodeAttachedDiskIoScheduler")),
		"hugepageConfig":             object(same(atLeast(1), "hugepage_size2m", "hugepage_size1g")),
		"transparentHugepageEnabled": prefixed("TRANSPARENT_HUGEPAGE_ENABLED_", "ALWAYS", "MADVISE", "NEVER", "UNSPECIFIED"),
		"transparentHugepageDefrag":  prefixed("TRANSPARENT_HUGEPAGE_DEFRAG_", "ALWAYS", "DEFER", "DEFER_WITH_MADVISE", "MADVISE", "NEVER", "UNSPECIFIED"),
		"kernelOverrides": object(fields{
			"kernelCommandlineOverrides": object(fields{
				"initOnAlloc": prefixed("INIT_ON_ALLOC_", "OFF", "UNSPECIFIED"), "specRstackOverflow": prefixed("SPEC_RSTACK_OVERFLOW_", "OFF", "UNSPECIFIED"),
			}),
			"lruGen": object(fields{"enabled": boolean, "minTtlMs": int32From(math.MinInt32)}),
		}),
		"nodeVfioConfig": object(fields{"dmaEntryLimit": between(65535, 1<<22)}),
		"swapConfig": object(fields{
			"enabled": boolean, "encryptionConfig": object(fields{"disabled": boolean}),
			"bootDiskProfile": swapSize(50), "ephemeralLocalSsdProfile": swapSize(80), "dedicatedLocalSsdProfile": object(fields{"diskCount": atLeast(1)}),
		}).checked(onlyOne("bootDiskProfile", "ephemeralLocalSsdProfile", "dedicatedLocalSsdProfile")),
	})
}

func sysctlsSchema() schema {
	digits := matching(`^\d{1,20}$`, "a string of up to 20 digits")
	return object(fields{
		"kernel.core_pattern":             matching(`^/[\w/.%-]+$`, "an absolute path").upTo(128),
		"net.ipv4.tcp_congestion_control": matching(`^\w{1,10}$`, "an algorithm such as bbr"),

		"fs.aio-max-nr": between(1<<16, 1<<22), "fs.file-max": between(104857, 1<<26), "fs.nr_open": between(1<<20, 2147483584),

		"kernel.keys.maxbytes": between(20000, 1<<21), "kernel.keys.maxkeys": between(200, 1<<20),
		"kernel.perf_event_paranoid": between(-1, 3), "kernel.sched_rt_runtime_us": between(-1, 1e6),
		"kernel.shmmni": between(1<<12, 1<<15), "kernel.sysrq": between(0, 511), "kernel.yama.ptrace_scope": between(0, 3),

		"net.core.somaxconn": int32From(128), "net.ipv4.tcp_max_tw_buckets": int32From(4096),
		"net.ipv4.tcp_max_orphans": between(1<<14, 1<<18), "net.ipv4.tcp_syn_retries": between(1, 127),
		"net.ipv4.neigh.default.gc_thresh1":                  between(0, 1<<18),
		"net.ipv4.neigh.default.gc_thresh2":                  between(512, 1<<19),
		"net.ipv4.neigh.default.gc_thresh3":                  between(1024, 1<<20),
		"net.netfilter.nf_conntrack_buckets":                 between(1<<16, 1<<19),
		"net.netfilter.nf_conntrack_max":                     between(1<<16, 1<<22),
		"net.netfilter.nf_conntrack_tcp_timeout_close_wait":  between(60, 3600),
		"net.netfilter.nf_conntrack_tcp_timeout_established": between(600, 86400),
		"net.netfilter.nf_conntrack_tcp_timeout_time_wait":   between(1, 600),

		"vm.dirty_expire_centisecs": between(0, 6000), "vm.dirty_writeback_centisecs": between(0, 1000),
		"vm.max_map_count": int32From(1 << 16), "vm.min_free_kbytes": between(67584, 1<<20),
		"vm.swappiness": between(0, 200), "vm.watermark_scale_factor": between(10, 3000),
	}.and(
		same(boolean, "kernel.dmesg_restrict", "kernel.softlockup_panic", "net.netfilter.nf_conntrack_acct",
			"net.ipv6.conf.all.disable_ipv6", "net.ipv6.conf.default.disable_ipv6", "net.ipv6.conf.default.forwarding"),
		same(between(0, 2), "kernel.kptr_restrict", "net.ipv4.tcp_ecn", "net.ipv4.tcp_mtu_probing", "net.ipv4.tcp_tw_reuse", "vm.overcommit_memory"),
		same(digits, "kernel.shmall", "kernel.shmmax"),
		same(text, "net.ipv4.tcp_rmem", "net.ipv4.tcp_wmem"),
		same(between(1<<13, 1<<20), "fs.inotify.max_user_instances", "fs.inotify.max_user_watches"),
		same(int32From(0), "net.core.busy_poll", "net.core.busy_read"),
		same(int32From(1), "net.core.netdev_max_backlog", "net.core.optmem_max"),
		same(int32From(2304), "net.core.rmem_default", "net.core.rmem_max"),
		same(int32From(4608), "net.core.wmem_default", "net.core.wmem_max"),
		same(between(0, 1<<36), "vm.dirty_bytes", "vm.dirty_background_bytes"),
		same(between(1, 100), "vm.dirty_ratio", "vm.dirty_background_ratio"),
		same(between(0, 100), "vm.overcommit_ratio", "vm.vfs_cache_pressure"),
	))
}
