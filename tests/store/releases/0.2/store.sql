BEGIN TRANSACTION;
CREATE TABLE benches (
            bench_id TEXT PRIMARY KEY,
            suite TEXT NOT NULL,
            started_at TEXT NOT NULL,
            record TEXT NOT NULL
        );
INSERT INTO "benches" VALUES('night-1','nightly','2027-01-01T06:39:06+00:00','{"bench_id":"night-1","suite":"nightly","started_at":"2027-01-01T06:39:06+00:00","status":"completed","jobs":[{"board":"lab","model":"tiny","settings":"","required":512,"status":"pass","reason":null,"run_id":"night-1/lab/tiny","figures":{"run_id":"night-1/lab/tiny","started_at":"2027-01-01T06:39:10+00:00","status":"completed","board":"lab","address":"local","model":"tiny.gguf","setup":"threads=1 checks=none","firmware":"example 1.0","versions":{"model":"d06b91429044","runtime":"cff25c1f5586","prompts":"bc7299350c09","limits":"962ce66a6bd2"},"max_context":512,"at_least":true,"fails_at":null,"limited_by":[],"lengths":{"512":{"ttft_s":0.019042,"kv_bytes":262144,"peak_memory_bytes":51294208,"perplexity":null,"needle":null,"exams":{},"tasks":[],"decode_tps":2189.3765542038595,"disturbance":null,"more":{"free_bytes":20740976968.0}}},"rescored":false,"checks":[],"disturbance":null,"inputs":{"hashes":{"model":"d06b91429044","system":"74234e98afe7","corpus":"3be058a1fc94","seed":"5feceb66ffc8","images":"4f53cda18c2b"},"timed_prompts":{"512":"b04147e74897680befe17a0310b04d17e7132490eb559cc3cb869c7c0b152f04"},"described":{},"checks":[],"cases":[],"measured":[]}},"baseline":null,"baseline_changes":[],"replayed":false,"previous_bench":null,"changes":[],"causes":[]}]}');
CREATE TABLE places (
            run_id TEXT PRIMARY KEY REFERENCES runs,
            place INTEGER NOT NULL,
            imported INTEGER NOT NULL
        );
INSERT INTO "places" VALUES('run',3,0);
INSERT INTO "places" VALUES('conversation',6,0);
INSERT INTO "places" VALUES('images',9,0);
INSERT INTO "places" VALUES('baseline',12,0);
INSERT INTO "places" VALUES('failed',15,0);
INSERT INTO "places" VALUES('gate',18,0);
INSERT INTO "places" VALUES('night-1/lab/tiny',21,0);
CREATE TABLE points (run_id TEXT PRIMARY KEY REFERENCES runs, point TEXT NOT NULL);
INSERT INTO "points" VALUES('run','{"run_id":"run","started_at":"2027-01-01T06:38:20+00:00","status":"completed","board":"lab","address":"local","model":"tiny.gguf","setup":"threads=1 checks=none","firmware":"example 1.0","versions":{"model":"d06b91429044","runtime":"cff25c1f5586","prompts":"bc7299350c09","limits":"3750284e1436"},"max_context":1024,"at_least":false,"fails_at":2048,"limited_by":["kv"],"lengths":{"1024":{"ttft_s":0.084788,"kv_bytes":524288,"peak_memory_bytes":52375552,"perplexity":null,"needle":null,"exams":{},"tasks":[],"decode_tps":1220.2822295826645,"disturbance":null,"more":{"free_bytes":21623415112.0}}},"rescored":false,"checks":[],"disturbance":null,"inputs":{"hashes":{"model":"d06b91429044","system":"74234e98afe7","corpus":"3be058a1fc94","seed":"5feceb66ffc8","images":"4f53cda18c2b"},"timed_prompts":{"1024":"95008fb11d100de076e93471e463b0e75b9f14c8478ef2b68f47d00a9e2d7565"},"described":{},"checks":[],"cases":[],"measured":[]}}');
INSERT INTO "points" VALUES('conversation','{"run_id":"conversation","started_at":"2027-01-01T06:38:26+00:00","status":"completed","board":"lab","address":"local","model":"tiny.gguf","setup":"threads=1 checks=chat","firmware":"example 1.0","versions":{"model":"d06b91429044","runtime":"cff25c1f5586","prompts":"bc7299350c09","limits":"191b10dbd7c0","questions":"582459cb4576"},"max_context":512,"at_least":true,"fails_at":null,"limited_by":[],"lengths":{"512":{"ttft_s":0.023864,"kv_bytes":262144,"peak_memory_bytes":51695616,"perplexity":null,"needle":null,"exams":{},"tasks":[],"decode_tps":1862.9031607178554,"disturbance":null,"more":{"free_bytes":21648097608.0,"turn_ttft_s":0.01569896000000881}}},"rescored":false,"checks":["chat"],"disturbance":null,"inputs":{"hashes":{"model":"d06b91429044","system":"74234e98afe7","corpus":"3be058a1fc94","seed":"5feceb66ffc8","images":"4f53cda18c2b"},"timed_prompts":{"512":"b04147e74897680befe17a0310b04d17e7132490eb559cc3cb869c7c0b152f04"},"described":{"chat":{"turn_tokens":128,"facts":0,"whole":true}},"checks":["chat"],"cases":[],"measured":["turn_ttft"]}}');
INSERT INTO "points" VALUES('images','{"run_id":"images","started_at":"2027-01-01T06:38:34+00:00","status":"completed","board":"lab","address":"local","model":"gemma3.gguf","setup":"threads=1 checks=none images=64x64","firmware":"example 1.0","versions":{"model":"5ec69dd6f160","runtime":"cff25c1f5586","prompts":"bc7299350c09","limits":"962ce66a6bd2"},"max_context":768,"at_least":true,"fails_at":null,"limited_by":[],"lengths":{"768":{"ttft_s":0.100303,"kv_bytes":393216,"peak_memory_bytes":60792832,"perplexity":null,"needle":null,"exams":{},"tasks":[],"decode_tps":2881.1781549179605,"disturbance":null,"more":{"free_bytes":21624156488.0}}},"rescored":false,"checks":[],"disturbance":null,"inputs":{"hashes":{"model":"5ec69dd6f160","system":"74234e98afe7","corpus":"3be058a1fc94","seed":"5feceb66ffc8","images":"a4b315ac7f4a"},"timed_prompts":{"768":"8383d4ad193425206cfbcf7c76c453624c3e45c12bd5ee83c4c8c91cef2e0208"},"described":{},"checks":[],"cases":[],"measured":[]}}');
INSERT INTO "points" VALUES('baseline','{"run_id":"baseline","started_at":"2027-01-01T06:38:41+00:00","status":"completed","board":"lab","address":"local","model":"tiny.gguf","setup":"threads=1 checks=cases","firmware":"example 1.0","versions":{"model":"d06b91429044","runtime":"cff25c1f5586","prompts":"bc7299350c09","limits":"8d341848329d","questions":"c8c515830bb2"},"max_context":512,"at_least":true,"fails_at":null,"limited_by":[],"lengths":{"512":{"ttft_s":0.028019,"kv_bytes":262144,"peak_memory_bytes":51499008,"perplexity":null,"needle":null,"exams":{"cases":0.0,"refusal":0.0},"tasks":["cases","refusal"],"decode_tps":793.8880699729505,"disturbance":null,"more":{"free_bytes":21896634696.0}}},"rescored":false,"checks":["cases"],"disturbance":null,"inputs":{"hashes":{"model":"d06b91429044","system":"74234e98afe7","corpus":"3be058a1fc94","seed":"5feceb66ffc8","images":"4f53cda18c2b","retrieval":"a60dc4f840ea","wording":"56ca6da2feed","judge":"3b5074dda231","grading":"9bd5ef172cfe","documents":"2f0250c8fd06"},"timed_prompts":{"512":"b04147e74897680befe17a0310b04d17e7132490eb559cc3cb869c7c0b152f04"},"described":{},"checks":[],"cases":[{"group":"cases","number":0,"id":"pump","question":"When does the pump stop?","question_hash":"67c9ada60021","grading_hash":"c8fee9ee2e0f","evidence_hash":"629cd5ee52b666d4","scores":{"512":0.0},"answer_hashes":{"512":"0179d389989b"}},{"group":"refusal","number":0,"id":"price","question":"What does it cost?","question_hash":"554e6e0823dd","grading_hash":"6a7165bcdd0f","evidence_hash":"e3b0c44298fc1c14","scores":{"512":0.0},"answer_hashes":{"512":"35c7510345e0"}}],"measured":["cases","refusal"]}}');
INSERT INTO "points" VALUES('failed','{"run_id":"failed","started_at":"2027-01-01T06:38:49+00:00","status":"completed","board":"lab","address":"local","model":"tiny.gguf","setup":"threads=1","firmware":"example 1.0","versions":{"model":"d06b91429044","runtime":"cff25c1f5586","prompts":"bc7299350c09","limits":"33feaa4c283f"},"max_context":null,"at_least":false,"fails_at":1024,"limited_by":["perplexity","needle"],"lengths":{"1024":{"ttft_s":0.100003,"kv_bytes":524288,"peak_memory_bytes":52355072,"perplexity":1870.6383215032834,"needle":null,"exams":{},"tasks":[],"decode_tps":971.2124161002171,"disturbance":null,"more":{"free_bytes":21691703624.0}}},"rescored":false,"checks":["perplexity","needle"],"disturbance":null,"inputs":{"hashes":{"model":"d06b91429044","system":"74234e98afe7","corpus":"3be058a1fc94","seed":"5feceb66ffc8","images":"4f53cda18c2b"},"timed_prompts":{"1024":"a022f623e2fc04f0ea2eeae61e7cd8fc779e80c96bcc52a3434cd2b09194ac8c"},"described":{},"checks":["perplexity","needle","fidelity"],"cases":[],"measured":["perplexity"]}}');
INSERT INTO "points" VALUES('gate','{"run_id":"gate","started_at":"2027-01-01T06:38:58+00:00","status":"completed","board":"lab","address":"local","model":"tiny.gguf","setup":"threads=1 checks=cases","firmware":"example 1.0","versions":{"model":"d06b91429044","runtime":"cff25c1f5586","prompts":"9326f79cf88f","limits":"8d341848329d","questions":"0f1a1b46a80a"},"max_context":512,"at_least":true,"fails_at":null,"limited_by":[],"lengths":{"512":{"ttft_s":0.022667,"kv_bytes":262144,"peak_memory_bytes":51437568,"perplexity":null,"needle":null,"exams":{"cases":0.0,"refusal":0.0},"tasks":["cases","refusal"],"decode_tps":1359.42287520659,"disturbance":null,"more":{"free_bytes":21294768456.0}}},"rescored":false,"checks":["cases"],"disturbance":null,"inputs":{"hashes":{"model":"d06b91429044","system":"fecef222d773","corpus":"3be058a1fc94","seed":"5feceb66ffc8","images":"4f53cda18c2b","retrieval":"a60dc4f840ea","wording":"56ca6da2feed","judge":"3b5074dda231","grading":"9bd5ef172cfe","documents":"2f0250c8fd06"},"timed_prompts":{"512":"3e8f4a5df8498e645bba7c98afcddd42253c4c4aacf4592b2c11e9f4edaf4813"},"described":{},"checks":[],"cases":[{"group":"cases","number":0,"id":"pump","question":"When does the pump stop?","question_hash":"67c9ada60021","grading_hash":"c8fee9ee2e0f","evidence_hash":"629cd5ee52b666d4","scores":{"512":0.0},"answer_hashes":{"512":"e624fbfe710e"}},{"group":"cases","number":1,"id":"fan","question":"风扇的功率是多少？","question_hash":"0cdf04b68f66","grading_hash":"eadf6448bdd0","evidence_hash":"e3b0c44298fc1c14","scores":{"512":0.0},"answer_hashes":{"512":"8e7bb6676815"}},{"group":"refusal","number":0,"id":"price","question":"What does it cost?","question_hash":"554e6e0823dd","grading_hash":"6a7165bcdd0f","evidence_hash":"e3b0c44298fc1c14","scores":{"512":0.0},"answer_hashes":{"512":"85f3c6e8535e"}}],"measured":["cases","refusal"]}}');
INSERT INTO "points" VALUES('night-1/lab/tiny','{"run_id":"night-1/lab/tiny","started_at":"2027-01-01T06:39:10+00:00","status":"completed","board":"lab","address":"local","model":"tiny.gguf","setup":"threads=1 checks=none","firmware":"example 1.0","versions":{"model":"d06b91429044","runtime":"cff25c1f5586","prompts":"bc7299350c09","limits":"962ce66a6bd2"},"max_context":512,"at_least":true,"fails_at":null,"limited_by":[],"lengths":{"512":{"ttft_s":0.019042,"kv_bytes":262144,"peak_memory_bytes":51294208,"perplexity":null,"needle":null,"exams":{},"tasks":[],"decode_tps":2189.3765542038595,"disturbance":null,"more":{"free_bytes":20740976968.0}}},"rescored":false,"checks":[],"disturbance":null,"inputs":{"hashes":{"model":"d06b91429044","system":"74234e98afe7","corpus":"3be058a1fc94","seed":"5feceb66ffc8","images":"4f53cda18c2b"},"timed_prompts":{"512":"b04147e74897680befe17a0310b04d17e7132490eb559cc3cb869c7c0b152f04"},"described":{},"checks":[],"cases":[],"measured":[]}}');
CREATE TABLE runs (
            run_id TEXT PRIMARY KEY,
            started_at TEXT NOT NULL,
            status TEXT NOT NULL,
            record TEXT NOT NULL,
            summary TEXT NOT NULL
        );
INSERT INTO "runs" VALUES('run','2027-01-01T06:38:20+00:00','completed','{"run_id":"run","job_key":"9b0dfc560c624051","started_at":"2027-01-01T06:38:20+00:00","edgectx_version":"0.1.0","settings":{"lengths":[1024,2048],"refine":false,"cold":false,"beyond_claimed":false,"question":null,"system":null,"image_tokens":null,"answer_tokens":64,"checks":[],"checks_named":true,"named":[],"tasks":[],"budget":null,"language":null,"seed":0,"allow_swap":false,"cool_to":null,"heat_soak":null,"turn_tokens":128,"soak":null,"slots":null,"fresh_boot":false,"expect_firmware":null,"require":null,"exported":false,"runtime":{"threads":1,"threads_batch":null,"cpus":null,"cache_type_k":"f16","cache_type_v":"f16","flash_attn":true,"batch":2048,"ubatch":512,"gpu_layers":0,"rope_freq_base":null,"mmap":true,"swa_full":false,"image_min_tokens":null,"image_max_tokens":null,"mmproj_offload":null},"runtime_named":[],"limits":{"energy":null,"memory":null,"free":null,"kv":614400,"decode":null,"ttft":60.0,"turn_ttft":null},"thresholds":{"ttft_margin":0.15,"max_other_cpu":0.1,"max_slowdown":0.3,"min_chat_recall":0.5,"max_drift":0.25,"min_case_pass":0.8,"min_task_ratio":0.85,"min_task_control":0.5,"min_task_score":null,"max_kl":0.5,"max_fidelity_ratio":3.0,"min_needle_ratio":0.85,"min_needle_control":0.5,"max_perplexity_ratio":1.5,"max_control_perplexity":0.01,"max_decoding_gap":1.0},"tolerances":{"energy_tolerance":0.3,"memory_tolerance":33554432,"free_tolerance":null,"decode_tolerance":0.3,"ttft_tolerance":0.3,"slowdown_tolerance":0.2,"growth_tolerance":null,"turn_ttft_tolerance":0.5,"recall_tolerance":0.35,"score_tolerance":0.1,"kl_tolerance":0.02,"needle_tolerance":0.1,"perplexity_tolerance":0.05,"context_tolerance":0.1},"allow_change":[]},"plan":{"targets":[{"length":1024,"case":""},{"length":2048,"case":""}],"claimed_context":8192,"vocab_size":413,"floor":512,"shared_pass":true,"engine":"agent","capabilities":["logits","rollback","visible_cache"],"impossible":{},"text_only":false,"frames":[],"baseline":null,"exams":[],"passages":0,"warnings":[],"unheeded_end_of_turn":null,"notes":{}},"model":{"name":"tiny.gguf","architecture":"llama","files":[{"name":"tiny.gguf","bytes":347072,"sha256":"9dc4f4adbdea50291201ccb56fdc2e98a08d12adbcc3c7558d3ad6166bcb89e1"}]},"prompts":{"corpus":"corpus.txt","corpus_sha256":"4e175ae54b0f0d00a531b6c2943a2b1d679951808fdb8ecb3e91a161ca9506a0","language":"en","sha256":"84fb0e92b5ed0fa12de5dfbcd896e24cc55bd3b777d350ee32a8a7be7aa7bc29"},"board":{"identity":{"hostname":"lab","model":null,"machine":"x86_64","serial":null},"firmware":"example 1.0","workdir":"/data/edgectx/board","link":{},"kernel":"Linux 6.1.0","l4t":null,"uptime_s":3090.85,"memory_total_bytes":25273532416,"memory_available_bytes":21754359808,"swap_total_bytes":0,"name":"lab","address":"local","hooks_sha256":{},"model_path":"/data/tiny.gguf","staged":{"model":"/data/tiny.gguf"}},"runtime":{"python":"3.11.7","llama_cpp_python":"0.3.38","numpy":"2.4.6","psutil":"7.2.2","libraries_sha256":"e25dc551ce5a1a51f55c902ca7fd3c6b6b1efea51ce33d5cfe384475270ac3a8","build":"CPU : SSE3 = 1 | SSSE3 = 1 | AVX = 1 | AVX_VNNI = 1 | AVX2 = 1 | F16C = 1 | FMA = 1 | BMI2 = 1 | AVX512 = 1 | AVX512_VBMI = 1 | AVX512_VNNI = 1 | AVX512_BF16 = 1 | LLAMAFILE = 1 | OPENMP = 1 | REPACK = 1","gpu_offload":false,"cpus":[0,1],"cores":2,"agent_sha256":"08a862e3c1a5380eff7a8a07d3a86e3b7cb6670abfe4ac4c6be93b10c5ce982b"},"notes":[],"status":"completed","error":null,"wall_s":4.791547812999852,"rescored_from":null}','{"run_id":"run","started_at":"2027-01-01T06:38:20+00:00","status":"completed","model":"tiny.gguf","board":"lab","max_context":1024,"at_least":false,"limited_by":["kv"]}');
INSERT INTO "runs" VALUES('conversation','2027-01-01T06:38:26+00:00','completed','{"run_id":"conversation","job_key":"55f9ab2eac6e4435","started_at":"2027-01-01T06:38:26+00:00","edgectx_version":"0.1.0","settings":{"lengths":[512],"refine":false,"cold":false,"beyond_claimed":false,"question":null,"system":null,"image_tokens":null,"answer_tokens":64,"checks":[],"checks_named":true,"named":["min_chat_recall"],"tasks":["chat"],"budget":null,"language":null,"seed":0,"allow_swap":false,"cool_to":null,"heat_soak":null,"turn_tokens":128,"soak":null,"slots":null,"fresh_boot":false,"expect_firmware":null,"require":null,"exported":false,"runtime":{"threads":1,"threads_batch":null,"cpus":null,"cache_type_k":"f16","cache_type_v":"f16","flash_attn":true,"batch":2048,"ubatch":512,"gpu_layers":0,"rope_freq_base":null,"mmap":true,"swa_full":false,"image_min_tokens":null,"image_max_tokens":null,"mmproj_offload":null},"runtime_named":[],"limits":{"energy":null,"memory":null,"free":null,"kv":null,"decode":null,"ttft":60.0,"turn_ttft":null},"thresholds":{"ttft_margin":0.15,"max_other_cpu":0.1,"max_slowdown":0.3,"min_chat_recall":0.0,"max_drift":0.25,"min_case_pass":0.8,"min_task_ratio":0.85,"min_task_control":0.5,"min_task_score":null,"max_kl":0.5,"max_fidelity_ratio":3.0,"min_needle_ratio":0.85,"min_needle_control":0.5,"max_perplexity_ratio":1.5,"max_control_perplexity":0.01,"max_decoding_gap":1.0},"tolerances":{"energy_tolerance":0.3,"memory_tolerance":33554432,"free_tolerance":null,"decode_tolerance":0.3,"ttft_tolerance":0.3,"slowdown_tolerance":0.2,"growth_tolerance":null,"turn_ttft_tolerance":0.5,"recall_tolerance":0.35,"score_tolerance":0.1,"kl_tolerance":0.02,"needle_tolerance":0.1,"perplexity_tolerance":0.05,"context_tolerance":0.1},"allow_change":[]},"plan":{"targets":[{"length":512,"case":""}],"claimed_context":8192,"vocab_size":413,"floor":512,"shared_pass":true,"engine":"agent","capabilities":["logits","rollback","visible_cache"],"impossible":{},"text_only":false,"frames":[],"baseline":null,"exams":[],"passages":0,"warnings":[],"unheeded_end_of_turn":null,"notes":{"chat":{"whole":true,"facts":[],"control_length":0,"forgets":null,"shortest":256}}},"model":{"name":"tiny.gguf","architecture":"llama","files":[{"name":"tiny.gguf","bytes":347072,"sha256":"9dc4f4adbdea50291201ccb56fdc2e98a08d12adbcc3c7558d3ad6166bcb89e1"}]},"prompts":{"corpus":"corpus.txt","corpus_sha256":"4e175ae54b0f0d00a531b6c2943a2b1d679951808fdb8ecb3e91a161ca9506a0","language":"en","sha256":"aacc174110d56cd5370ca624acfc1d4db344ad962238311f0cdaad1fbe1a0fee","exams":{"chat":{"turn_tokens":128,"facts":0,"whole":true}}},"board":{"identity":{"hostname":"lab","model":null,"machine":"x86_64","serial":null},"firmware":"example 1.0","workdir":"/data/edgectx/board","link":{},"kernel":"Linux 6.1.0","l4t":null,"uptime_s":3096.32,"memory_total_bytes":25273532416,"memory_available_bytes":21664587776,"swap_total_bytes":0,"name":"lab","address":"local","hooks_sha256":{},"model_path":"/data/tiny.gguf","staged":{"model":"/data/tiny.gguf"}},"runtime":{"python":"3.11.7","llama_cpp_python":"0.3.38","numpy":"2.4.6","psutil":"7.2.2","libraries_sha256":"e25dc551ce5a1a51f55c902ca7fd3c6b6b1efea51ce33d5cfe384475270ac3a8","build":"CPU : SSE3 = 1 | SSSE3 = 1 | AVX = 1 | AVX_VNNI = 1 | AVX2 = 1 | F16C = 1 | FMA = 1 | BMI2 = 1 | AVX512 = 1 | AVX512_VBMI = 1 | AVX512_VNNI = 1 | AVX512_BF16 = 1 | LLAMAFILE = 1 | OPENMP = 1 | REPACK = 1","gpu_offload":false,"cpus":[0,1],"cores":2,"agent_sha256":"08a862e3c1a5380eff7a8a07d3a86e3b7cb6670abfe4ac4c6be93b10c5ce982b"},"notes":[],"status":"completed","error":null,"wall_s":7.595338586000253,"rescored_from":null}','{"run_id":"conversation","started_at":"2027-01-01T06:38:26+00:00","status":"completed","model":"tiny.gguf","board":"lab","max_context":512,"at_least":true,"limited_by":[]}');
INSERT INTO "runs" VALUES('images','2027-01-01T06:38:34+00:00','completed','{"run_id":"images","job_key":"53d6761651f448ba","started_at":"2027-01-01T06:38:34+00:00","edgectx_version":"0.1.0","settings":{"lengths":[768],"refine":false,"cold":false,"beyond_claimed":false,"question":null,"system":null,"image_tokens":null,"answer_tokens":64,"checks":[],"checks_named":true,"named":[],"tasks":[],"budget":null,"language":null,"seed":0,"allow_swap":false,"cool_to":null,"heat_soak":null,"turn_tokens":128,"soak":null,"slots":null,"fresh_boot":false,"expect_firmware":null,"require":null,"exported":false,"runtime":{"threads":1,"threads_batch":null,"cpus":null,"cache_type_k":"f16","cache_type_v":"f16","flash_attn":true,"batch":2048,"ubatch":512,"gpu_layers":0,"rope_freq_base":null,"mmap":true,"swa_full":false,"image_min_tokens":null,"image_max_tokens":null,"mmproj_offload":null},"runtime_named":[],"limits":{"energy":null,"memory":null,"free":null,"kv":null,"decode":null,"ttft":60.0,"turn_ttft":null},"thresholds":{"ttft_margin":0.15,"max_other_cpu":0.1,"max_slowdown":0.3,"min_chat_recall":0.5,"max_drift":0.25,"min_case_pass":0.8,"min_task_ratio":0.85,"min_task_control":0.5,"min_task_score":null,"max_kl":0.5,"max_fidelity_ratio":3.0,"min_needle_ratio":0.85,"min_needle_control":0.5,"max_perplexity_ratio":1.5,"max_control_perplexity":0.01,"max_decoding_gap":1.0},"tolerances":{"energy_tolerance":0.3,"memory_tolerance":33554432,"free_tolerance":null,"decode_tolerance":0.3,"ttft_tolerance":0.3,"slowdown_tolerance":0.2,"growth_tolerance":null,"turn_ttft_tolerance":0.5,"recall_tolerance":0.35,"score_tolerance":0.1,"kl_tolerance":0.02,"needle_tolerance":0.1,"perplexity_tolerance":0.05,"context_tolerance":0.1},"allow_change":[]},"plan":{"targets":[{"length":768,"case":""}],"claimed_context":8192,"vocab_size":415,"floor":768,"shared_pass":true,"engine":"agent","capabilities":["logits","rollback","visible_cache"],"impossible":{},"text_only":false,"frames":[{"name":"64x64","width":64,"height":64,"tokens":66,"sha256":"be7d00820f64ff45e105cf66cc00cf8563a0598182d02d9e3962f7ac72da576b","thumbnail":"data:image/jpeg;base64,/9j/4AAQSkZJRgABAQAAAQABAAD/2wBDAAMCAgICAgMCAgIDAwMDBAYEBAQEBAgGBgUGCQgKCgkICQkKDA8MCgsOCwkJDRENDg8QEBEQCgwSExIQEw8QEBD/2wBDAQMDAwQDBAgEBAgQCwkLEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBD/wAARCABAAEADASIAAhEBAxEB/8QAHwAAAQUBAQEBAQEAAAAAAAAAAAECAwQFBgcICQoL/8QAtRAAAgEDAwIEAwUFBAQAAAF9AQIDAAQRBRIhMUEGE1FhByJxFDKBkaEII0KxwRVS0fAkM2JyggkKFhcYGRolJicoKSo0NTY3ODk6Q0RFRkdISUpTVFVWV1hZWmNkZWZnaGlqc3R1dnd4eXqDhIWGh4iJipKTlJWWl5iZmqKjpKWmp6ipqrKztLW2t7i5usLDxMXGx8jJytLT1NXW19jZ2uHi4+Tl5ufo6erx8vP09fb3+Pn6/8QAHwEAAwEBAQEBAQEBAQAAAAAAAAECAwQFBgcICQoL/8QAtREAAgECBAQDBAcFBAQAAQJ3AAECAxEEBSExBhJBUQdhcRMiMoEIFEKRobHBCSMzUvAVYnLRChYkNOEl8RcYGRomJygpKjU2Nzg5OkNERUZHSElKU1RVVldYWVpjZGVmZ2hpanN0dXZ3eHl6goOEhYaHiImKkpOUlZaXmJmaoqOkpaanqKmqsrO0tba3uLm6wsPExcbHyMnK0tPU1dbX2Nna4uPk5ebn6Onq8vP09fb3+Pn6/9oADAMBAAIRAxEAPwD84JNCW3BLn5SSAwA+pGfp/Kq5srJNqlJFJYMQeOfTnnGf5V3fjPR/sOmRzGMqWusZx0bax7cnoelcYS2SD98EHJ7+3HbB9T+Fe/l2XUMTR9pO979y0k0Ni0yCVwIs7sFgqgdcHjHtjj+tWB4fdWAWHkH5iT1z+vrV/wAOW32vW4LeT5RMZF+Ydwh5/HFd8nhvy9oMYAIC8sRnHpnoM/z/AArhzPDU8LVUKe1r/iTJWPL08PboVEUZUng+g+vt/wDX9Ke3h5CxiWPG35gFUgdRgHsfrX3H8IP2Tfh7468A6R4t17Vdfgvb77QZktbmEQjZO6KFDRMeVQE5J5Bx2A69v2H/AIUhlkbWfFWQ21il3B8oz/1w4/wrxJYynFuL6HJLGU4txfQ/OlvDMJOQMZxxnI+n+fz5qey8KS3c6WNnZySyyuqRwqCzSs5AVQOck57cnivrTx/+z14S8K/Gvwf8OtMv9VfSNcawW4knljNwnn3bQsUZUCr8qjBKnnOcjivQbL4U+Bfhl4k1ex8J/b5zFKbQz6k8b3A2YDoDGqqE8wMcAZPy7uQAvqZZhv7RqqnB2Vrt+W33lVMRGFNVF1Pnz4jeA9Y1rQYbXQ7OOa4FykjorpGAuxgeWYDuvT1zXmw+D3xH52+GiwY7iTdwHHGQD82fSvsMeHxuDKAF2gNkAdex496evh8I20JyuSMjjHfqfb0/Ot8NmVbC0/ZwSt53OlSsfKvgf4X+MdM8U2N9qOjtFaRCVXkE8JwTG2D8rEnJKjgd69Vi8PFlVQBuXv0IHZR/nuK9SHh8bPLSMhsAkDnJ6+vX/E09fDYOZDEyhM4fHAxnt6/y4rnxWKnjJqc0r2toDdz2j4GWv2f4UaJZrGS6/aieDzm6lPH4nHtn613pIwyLFjKliMEA8dMenX2989OG+Ddy0vh7+xBbCL+y9oWYsHExkeRsYIGMYIyD0rvhbMqtIHJEnDHbyB178due3FfJ4mSp1pKXc+GzPPsvy7FToYidpLW1m99Vsux4P8TdNeX9ozwFduVPlyaYBlcDi+kPTP8AP39s9n8Xvh5qWma1d+JdOtGk0u/d7m6KKWktn2lpHbOSEJVn3dF5B2gDPrHhzTrX+2JtSNpA9x9mMC3PlL5pi3A7C+M7dxztJxnn3rZ1/TF8QaDqegNdeU2q2c1qZQhfYJIyhbaCMgZzjIzjt1r6/h+NSNNYuhLWzVmtH/Xc+0yijhs9y2OJw0+ZO9tLap2trY+dF8PsxL+Si7cEA8YB6c+vTt/XOZPqPg601RfD174o0WHVmdIlsZLuJZy8gGxfLzkltwwMc7hjtWb+114/1X4W+D9P0zw2ZrXVfE0k0QvY4wDBbRKPOKHIKSlpYgGAOBvIKsFI+FJMqRIAozwNwBIGD07dx/PmuJs9jB5a8RD2knZdD9Ek8PAk5iDgndtz7Yzxn24oHhrc4iwiqxztIIOACOvQf/XzXgv7M/xc8T3tvc+ArzUZLmLTrUT2EpiUskK4Voy55IBkTaCDgFhnAVR9lt4bZWWPy1UlgCACO/rn/I/KuOhjYVq9TDqLUoWve1nfa2pw1qEqNSVNrb9TD+G+lfY0v2CtuJhOO7Bd+PXHWuyMSqyxPGGO0deT06fTOB3/AJVRt9IvbJZJbAiPzMFvlDFsZ55GM8n61P5WsZ2m7YkA5yFIx74GfQ1yYrASxFVzi1qfKZ/wXlmfTp4lzlTq7SaSaaT00bVnbS+po6ZfaZo9xA+q39taNcyi1g+0yohmmYjbEhJ+Zzg4A5PYZq1408feGfAWkPqfifUY4IkRmitgym4uWBAKRIfvEZXPRQGBYqMmuY1rw+fEWnS6Rr6JeWsxKmKRQEbnj7vcHBBHIIBGCM15C37L1odQE0Hia7SyV1Jt3tA0xAALASggZO04OzA9DjJ7KeOzDK8N7DC01Ju9ne1n5prVfM+yymGAyTCQwOBi1GC3e7b1bdurZ2v7YP7Os/xU+HK3+hvAmueFjLqFp5zuq3MBjzPb9dqM/lxsrMp+aNVyiuzD8zpdG1qDUk0S4027hvA8apavC6zs7BSibCN3IKkDHIwa/e3V/BcOsaXfaJdloob60ktpTEwDhXXaSCQQG54PsM14x4i+Euj/AAre0/sO91Gb+1N3mG8mjfAiK42hEGT+8OTz2+p4s1x2JwC9rCClBLV3s072XR3RzVM7qZTh5T5eaK87bu3Z9z8v/COh694ENzNcs9jqV9bRoyKXjnt4WO8o3QKW/dMQMkbQCwy619KfsjkNH4tjyGx9gG7ozHNwP8a+kirBDkNtxjJyuc4HsPXjPfNNmaf92uA5GQw57/z/AEr4urmjxbfNH3pbv0/Q+wyTxTwuY4OPD1HAqEqiV6nNdtr3m2uXW9rWvoRO4nIbnhjjjBHXnGfqfw/LY8L2L6lfywKC8iwl1AydpDDBGfr+v4VjSFpImLu/qODk8nGenHWmz3d3bJKtlJJCbhPImAH30ODtPcDgZx1GexNclbNVk1OWOmnJQV7Lr5eXqdGYxX1WXode114bjuTAdXiEkhUbxnZu68sMr098D2rTh0GKZEuY2EkcnKsoyGyCeO3TFeFeJNXvrK+ht4Ls26GMOV2DJ+ZunHoB+VO0z4nePNGtfsGn62YIYyxETQwvtzg4BKHjvjpkk9c16/C/Ema5pTWLx0IKlJXjyt3Wuiaej9Ufj+N4oweCrSoTjLmi7OyVvzP/2Q=="}],"baseline":null,"exams":[],"passages":0,"warnings":[],"unheeded_end_of_turn":null,"notes":{}},"model":{"name":"gemma3.gguf","architecture":"gemma3","files":[{"name":"gemma3.gguf","bytes":350016,"sha256":"3da7282e18edfba773a31c99dad0bca58c37e9a40694bc4f30e806a1ead088a5"},{"name":"mmproj-gemma3.gguf","bytes":93056,"sha256":"a6f9fa84453e9c224215d3585f371ece17cac0311dd2a55f6bd52a6f2e23074c"}]},"prompts":{"corpus":"corpus.txt","corpus_sha256":"4e175ae54b0f0d00a531b6c2943a2b1d679951808fdb8ecb3e91a161ca9506a0","language":"en","sha256":"a20d9c46d8a8db7a6fe51e8032745eb6cf797a33ecb7f5780a8ed880437d6087","frames":["64x64 be7d00820f64"]},"board":{"identity":{"hostname":"lab","model":null,"machine":"x86_64","serial":null},"firmware":"example 1.0","workdir":"/data/edgectx/board","link":{},"kernel":"Linux 6.1.0","l4t":null,"uptime_s":3104.28,"memory_total_bytes":25273532416,"memory_available_bytes":21709258752,"swap_total_bytes":0,"name":"lab","address":"local","hooks_sha256":{},"model_path":"/data/gemma3.gguf","staged":{"model":"/data/gemma3.gguf","mmproj":"/data/mmproj-gemma3.gguf"}},"runtime":{"python":"3.11.7","llama_cpp_python":"0.3.38","numpy":"2.4.6","psutil":"7.2.2","libraries_sha256":"e25dc551ce5a1a51f55c902ca7fd3c6b6b1efea51ce33d5cfe384475270ac3a8","build":"CPU : SSE3 = 1 | SSSE3 = 1 | AVX = 1 | AVX_VNNI = 1 | AVX2 = 1 | F16C = 1 | FMA = 1 | BMI2 = 1 | AVX512 = 1 | AVX512_VBMI = 1 | AVX512_VNNI = 1 | AVX512_BF16 = 1 | LLAMAFILE = 1 | OPENMP = 1 | REPACK = 1","gpu_offload":false,"cpus":[0,1],"cores":2,"agent_sha256":"08a862e3c1a5380eff7a8a07d3a86e3b7cb6670abfe4ac4c6be93b10c5ce982b"},"notes":[],"status":"completed","error":null,"wall_s":5.743881710999631,"rescored_from":null}','{"run_id":"images","started_at":"2027-01-01T06:38:34+00:00","status":"completed","model":"gemma3.gguf","board":"lab","max_context":768,"at_least":true,"limited_by":[]}');
INSERT INTO "runs" VALUES('baseline','2027-01-01T06:38:41+00:00','completed','{"run_id":"baseline","job_key":"5b64653dcc5e473e","started_at":"2027-01-01T06:38:41+00:00","edgectx_version":"0.1.0","settings":{"lengths":[512],"refine":false,"cold":false,"beyond_claimed":false,"question":null,"system":null,"image_tokens":null,"answer_tokens":64,"checks":[],"checks_named":true,"named":["min_case_pass"],"tasks":[],"budget":null,"language":null,"seed":0,"allow_swap":false,"cool_to":null,"heat_soak":null,"turn_tokens":128,"soak":null,"slots":null,"fresh_boot":false,"expect_firmware":null,"require":null,"exported":false,"runtime":{"threads":1,"threads_batch":null,"cpus":null,"cache_type_k":"f16","cache_type_v":"f16","flash_attn":true,"batch":2048,"ubatch":512,"gpu_layers":0,"rope_freq_base":null,"mmap":true,"swa_full":false,"image_min_tokens":null,"image_max_tokens":null,"mmproj_offload":null},"runtime_named":[],"limits":{"energy":null,"memory":null,"free":null,"kv":null,"decode":null,"ttft":60.0,"turn_ttft":null},"thresholds":{"ttft_margin":0.15,"max_other_cpu":0.1,"max_slowdown":0.3,"min_chat_recall":0.5,"max_drift":0.25,"min_case_pass":0.0,"min_task_ratio":0.85,"min_task_control":0.5,"min_task_score":null,"max_kl":0.5,"max_fidelity_ratio":3.0,"min_needle_ratio":0.85,"min_needle_control":0.5,"max_perplexity_ratio":1.5,"max_control_perplexity":0.01,"max_decoding_gap":1.0},"tolerances":{"energy_tolerance":0.3,"memory_tolerance":33554432,"free_tolerance":null,"decode_tolerance":0.3,"ttft_tolerance":0.3,"slowdown_tolerance":0.2,"growth_tolerance":null,"turn_ttft_tolerance":0.5,"recall_tolerance":0.35,"score_tolerance":0.1,"kl_tolerance":0.02,"needle_tolerance":0.1,"perplexity_tolerance":0.05,"context_tolerance":0.1},"allow_change":[]},"plan":{"targets":[{"length":512,"case":""}],"claimed_context":8192,"vocab_size":413,"floor":512,"shared_pass":true,"engine":"agent","capabilities":["logits","rollback","visible_cache"],"impossible":{},"text_only":false,"frames":[],"baseline":null,"exams":[{"name":"cases","parts":[{"name":"cases","count":1,"most":1,"control_length":null,"decides":true,"depths":0}],"relative":false,"of_cases":true},{"name":"refusal","parts":[{"name":"refusal","count":1,"most":1,"control_length":null,"decides":true,"depths":0}],"relative":false,"of_cases":true}],"passages":0,"warnings":[],"unheeded_end_of_turn":null,"notes":{}},"model":{"name":"tiny.gguf","architecture":"llama","files":[{"name":"tiny.gguf","bytes":347072,"sha256":"9dc4f4adbdea50291201ccb56fdc2e98a08d12adbcc3c7558d3ad6166bcb89e1"}]},"prompts":{"corpus":"corpus.txt","corpus_sha256":"4e175ae54b0f0d00a531b6c2943a2b1d679951808fdb8ecb3e91a161ca9506a0","language":"en","sha256":"aacc174110d56cd5370ca624acfc1d4db344ad962238311f0cdaad1fbe1a0fee","exams":{"cases":{"cases":1,"cases_sha256":"f57e5cc4c168e78abb3b929e173de345c984ae6a863523e7c457b9dced6cf89d","extracted_points":{},"each":[{"id":"pump","question":"When does the pump stop?","grading_sha256":"c8fee9ee2e0f","evidence_sha256":"629cd5ee52b666d4"}],"case_answer_tokens":16,"evidence_order":"best-first","require_citations":false,"without_documents":false,"retrieval":{"candidates":50,"top_k":5,"chunk_size":800,"chunk_overlap":0,"hybrid":false,"embedding_model":null,"rerank":false,"rerank_model":null,"parents":false,"retriever":"bm25","terms_version":1,"documents":1,"chunks":1,"sha256":"629cd5ee52b666d4bdd3f6134f3435d99a957cf944cab2bf5f74a623d1cbbb43"},"judge":{"name":"rules","kind":"rules","version":1},"wording_sha256":"8c109fe03fc4e7b03c73dee8813cf610cf186dd9a57ff0b1fbecb4b6e961525b","grading_version":2,"refusal_version":2,"seed":0,"not_chosen":0},"refusal":{"cases":1,"cases_sha256":"546796dda64ae3dec15ceb704488856bdffb01753ff72b6705ea4b2c5ab89061","extracted_points":{},"each":[{"id":"price","question":"What does it cost?","grading_sha256":"6a7165bcdd0f","evidence_sha256":"e3b0c44298fc1c14"}],"case_answer_tokens":16,"evidence_order":"best-first","require_citations":false,"without_documents":false,"retrieval":{"candidates":50,"top_k":5,"chunk_size":800,"chunk_overlap":0,"hybrid":false,"embedding_model":null,"rerank":false,"rerank_model":null,"parents":false,"retriever":"bm25","terms_version":1,"documents":1,"chunks":1,"sha256":"629cd5ee52b666d4bdd3f6134f3435d99a957cf944cab2bf5f74a623d1cbbb43"},"judge":{"name":"rules","kind":"rules","version":1},"wording_sha256":"8c109fe03fc4e7b03c73dee8813cf610cf186dd9a57ff0b1fbecb4b6e961525b","grading_version":2,"refusal_version":2,"seed":0,"not_chosen":0}}},"board":{"identity":{"hostname":"lab","model":null,"machine":"x86_64","serial":null},"firmware":"example 1.0","workdir":"/data/edgectx/board","link":{},"kernel":"Linux 6.1.0","l4t":null,"uptime_s":3111.88,"memory_total_bytes":25273532416,"memory_available_bytes":22022311936,"swap_total_bytes":0,"name":"lab","address":"local","hooks_sha256":{},"model_path":"/data/tiny.gguf","staged":{"model":"/data/tiny.gguf"}},"runtime":{"python":"3.11.7","llama_cpp_python":"0.3.38","numpy":"2.4.6","psutil":"7.2.2","libraries_sha256":"e25dc551ce5a1a51f55c902ca7fd3c6b6b1efea51ce33d5cfe384475270ac3a8","build":"CPU : SSE3 = 1 | SSSE3 = 1 | AVX = 1 | AVX_VNNI = 1 | AVX2 = 1 | F16C = 1 | FMA = 1 | BMI2 = 1 | AVX512 = 1 | AVX512_VBMI = 1 | AVX512_VNNI = 1 | AVX512_BF16 = 1 | LLAMAFILE = 1 | OPENMP = 1 | REPACK = 1","gpu_offload":false,"cpus":[0,1],"cores":2,"agent_sha256":"08a862e3c1a5380eff7a8a07d3a86e3b7cb6670abfe4ac4c6be93b10c5ce982b"},"notes":[],"status":"completed","error":null,"wall_s":7.423683620000247,"rescored_from":null}','{"run_id":"baseline","started_at":"2027-01-01T06:38:41+00:00","status":"completed","model":"tiny.gguf","board":"lab","max_context":512,"at_least":true,"limited_by":[]}');
INSERT INTO "runs" VALUES('failed','2027-01-01T06:38:49+00:00','completed','{"run_id":"failed","job_key":"858a0a85c9de4299","started_at":"2027-01-01T06:38:49+00:00","edgectx_version":"0.1.0","settings":{"lengths":[1024],"refine":true,"cold":false,"beyond_claimed":false,"question":null,"system":null,"image_tokens":null,"answer_tokens":64,"checks":["perplexity","needle","fidelity"],"checks_named":false,"named":[],"tasks":[],"budget":null,"language":null,"seed":0,"allow_swap":false,"cool_to":null,"heat_soak":null,"turn_tokens":128,"soak":null,"slots":null,"fresh_boot":false,"expect_firmware":null,"require":null,"exported":false,"runtime":{"threads":1,"threads_batch":null,"cpus":null,"cache_type_k":"f16","cache_type_v":"f16","flash_attn":true,"batch":2048,"ubatch":512,"gpu_layers":0,"rope_freq_base":null,"mmap":true,"swa_full":false,"image_min_tokens":null,"image_max_tokens":null,"mmproj_offload":null},"runtime_named":[],"limits":{"energy":null,"memory":null,"free":null,"kv":null,"decode":null,"ttft":60.0,"turn_ttft":null},"thresholds":{"ttft_margin":0.15,"max_other_cpu":0.1,"max_slowdown":0.3,"min_chat_recall":0.5,"max_drift":0.25,"min_case_pass":0.8,"min_task_ratio":0.85,"min_task_control":0.5,"min_task_score":null,"max_kl":0.5,"max_fidelity_ratio":3.0,"min_needle_ratio":0.85,"min_needle_control":0.5,"max_perplexity_ratio":1.5,"max_control_perplexity":0.01,"max_decoding_gap":1.0},"tolerances":{"energy_tolerance":0.3,"memory_tolerance":33554432,"free_tolerance":null,"decode_tolerance":0.3,"ttft_tolerance":0.3,"slowdown_tolerance":0.2,"growth_tolerance":null,"turn_ttft_tolerance":0.5,"recall_tolerance":0.35,"score_tolerance":0.1,"kl_tolerance":0.02,"needle_tolerance":0.1,"perplexity_tolerance":0.05,"context_tolerance":0.1},"allow_change":[]},"plan":{"targets":[{"length":1024,"case":""}],"claimed_context":8192,"vocab_size":413,"floor":512,"shared_pass":true,"engine":"agent","capabilities":["logits","rollback","visible_cache"],"impossible":{"fidelity":"the board is this host; run `edgectx reference` on another machine, and give its file as --reference"},"text_only":false,"frames":[],"baseline":null,"exams":[],"passages":0,"warnings":[],"unheeded_end_of_turn":null,"notes":{}},"model":{"name":"tiny.gguf","architecture":"llama","files":[{"name":"tiny.gguf","bytes":347072,"sha256":"9dc4f4adbdea50291201ccb56fdc2e98a08d12adbcc3c7558d3ad6166bcb89e1"}]},"prompts":{"corpus":"corpus.txt","corpus_sha256":"4e175ae54b0f0d00a531b6c2943a2b1d679951808fdb8ecb3e91a161ca9506a0","language":"en","sha256":"c6f9ac4379e702e4e71c1399c8906518670742f310d7a83ac6f9e7551f221610"},"board":{"identity":{"hostname":"lab","model":null,"machine":"x86_64","serial":null},"firmware":"example 1.0","workdir":"/data/edgectx/board","link":{},"kernel":"Linux 6.1.0","l4t":null,"uptime_s":3119.7,"memory_total_bytes":25273532416,"memory_available_bytes":21896679424,"swap_total_bytes":0,"name":"lab","address":"local","hooks_sha256":{},"model_path":"/data/tiny.gguf","staged":{"model":"/data/tiny.gguf"}},"runtime":{"python":"3.11.7","llama_cpp_python":"0.3.38","numpy":"2.4.6","psutil":"7.2.2","libraries_sha256":"e25dc551ce5a1a51f55c902ca7fd3c6b6b1efea51ce33d5cfe384475270ac3a8","build":"CPU : SSE3 = 1 | SSSE3 = 1 | AVX = 1 | AVX_VNNI = 1 | AVX2 = 1 | F16C = 1 | FMA = 1 | BMI2 = 1 | AVX512 = 1 | AVX512_VBMI = 1 | AVX512_VNNI = 1 | AVX512_BF16 = 1 | LLAMAFILE = 1 | OPENMP = 1 | REPACK = 1","gpu_offload":false,"cpus":[0,1],"cores":2,"agent_sha256":"08a862e3c1a5380eff7a8a07d3a86e3b7cb6670abfe4ac4c6be93b10c5ce982b"},"notes":[],"status":"completed","error":null,"wall_s":7.355373561999841,"rescored_from":null}','{"run_id":"failed","started_at":"2027-01-01T06:38:49+00:00","status":"completed","model":"tiny.gguf","board":"lab","max_context":null,"at_least":false,"limited_by":["perplexity","needle"]}');
INSERT INTO "runs" VALUES('gate','2027-01-01T06:38:58+00:00','completed','{"run_id":"gate","job_key":"f520c1ae07d048fb","started_at":"2027-01-01T06:38:58+00:00","edgectx_version":"0.1.0","settings":{"lengths":[512],"refine":false,"cold":false,"beyond_claimed":false,"question":null,"system":"Be brief.","image_tokens":null,"answer_tokens":64,"checks":[],"checks_named":true,"named":["min_case_pass"],"tasks":[],"budget":null,"language":null,"seed":0,"allow_swap":false,"cool_to":null,"heat_soak":null,"turn_tokens":128,"soak":null,"slots":null,"fresh_boot":false,"expect_firmware":null,"require":512,"exported":false,"runtime":{"threads":1,"threads_batch":null,"cpus":null,"cache_type_k":"f16","cache_type_v":"f16","flash_attn":true,"batch":2048,"ubatch":512,"gpu_layers":0,"rope_freq_base":null,"mmap":true,"swa_full":false,"image_min_tokens":null,"image_max_tokens":null,"mmproj_offload":null},"runtime_named":[],"limits":{"energy":null,"memory":null,"free":null,"kv":null,"decode":null,"ttft":60.0,"turn_ttft":null},"thresholds":{"ttft_margin":0.15,"max_other_cpu":0.1,"max_slowdown":0.3,"min_chat_recall":0.5,"max_drift":0.25,"min_case_pass":0.0,"min_task_ratio":0.85,"min_task_control":0.5,"min_task_score":null,"max_kl":0.5,"max_fidelity_ratio":3.0,"min_needle_ratio":0.85,"min_needle_control":0.5,"max_perplexity_ratio":1.5,"max_control_perplexity":0.01,"max_decoding_gap":1.0},"tolerances":{"energy_tolerance":0.3,"memory_tolerance":33554432,"free_tolerance":null,"decode_tolerance":1.0,"ttft_tolerance":1000.0,"slowdown_tolerance":0.2,"growth_tolerance":null,"turn_ttft_tolerance":0.5,"recall_tolerance":0.35,"score_tolerance":0.1,"kl_tolerance":0.02,"needle_tolerance":0.1,"perplexity_tolerance":0.05,"context_tolerance":0.1},"allow_change":[]},"plan":{"targets":[{"length":512,"case":""}],"claimed_context":8192,"vocab_size":413,"floor":512,"shared_pass":true,"engine":"agent","capabilities":["logits","rollback","visible_cache"],"impossible":{},"text_only":false,"frames":[],"baseline":{"run_id":"baseline","firmware":"example 1.0","max_context":512,"figures":{"512":{"ttft_s":0.028019,"kv_bytes":262144,"peak_memory_bytes":51499008,"perplexity":null,"needle":null,"exams":{"cases":0.0,"refusal":0.0},"tasks":["cases","refusal"],"decode_tps":793.8880699729505,"disturbance":null,"more":{"free_bytes":21896634696.0}}},"power_source":null,"power_mode":null,"uncompared":{"512":[]},"cases":{"cases":{"512":[{"number":0,"question":"When does the pump stop?","score":0.0,"regraded":null}]},"refusal":{"512":[{"number":0,"question":"What does it cost?","score":0.0,"regraded":null}]}},"changes":["The system prompt has changed.","1 case was added: \"风扇的功率是多少？\"."]},"exams":[{"name":"cases","parts":[{"name":"cases","count":2,"most":2,"control_length":null,"decides":true,"depths":0}],"relative":false,"of_cases":true},{"name":"refusal","parts":[{"name":"refusal","count":1,"most":1,"control_length":null,"decides":true,"depths":0}],"relative":false,"of_cases":true}],"passages":0,"warnings":[],"unheeded_end_of_turn":null,"notes":{}},"model":{"name":"tiny.gguf","architecture":"llama","files":[{"name":"tiny.gguf","bytes":347072,"sha256":"9dc4f4adbdea50291201ccb56fdc2e98a08d12adbcc3c7558d3ad6166bcb89e1"}]},"prompts":{"corpus":"corpus.txt","corpus_sha256":"4e175ae54b0f0d00a531b6c2943a2b1d679951808fdb8ecb3e91a161ca9506a0","language":"en","sha256":"475ee982dc36d982ceece2802d425f6a1b603c20994f5b12ff5f10149ffa32e3","exams":{"cases":{"cases":2,"cases_sha256":"f50b309a81adb5cbbe470a645868fb7fe16375982715893a78c1b2091921807d","extracted_points":{},"each":[{"id":"pump","question":"When does the pump stop?","grading_sha256":"c8fee9ee2e0f","evidence_sha256":"629cd5ee52b666d4"},{"id":"fan","question":"风扇的功率是多少？","grading_sha256":"eadf6448bdd0","evidence_sha256":"e3b0c44298fc1c14"}],"case_answer_tokens":16,"evidence_order":"best-first","require_citations":false,"without_documents":false,"retrieval":{"candidates":50,"top_k":5,"chunk_size":800,"chunk_overlap":0,"hybrid":false,"embedding_model":null,"rerank":false,"rerank_model":null,"parents":false,"retriever":"bm25","terms_version":1,"documents":1,"chunks":1,"sha256":"629cd5ee52b666d4bdd3f6134f3435d99a957cf944cab2bf5f74a623d1cbbb43"},"judge":{"name":"rules","kind":"rules","version":1},"wording_sha256":"8c109fe03fc4e7b03c73dee8813cf610cf186dd9a57ff0b1fbecb4b6e961525b","grading_version":2,"refusal_version":2,"seed":0,"not_chosen":0},"refusal":{"cases":1,"cases_sha256":"546796dda64ae3dec15ceb704488856bdffb01753ff72b6705ea4b2c5ab89061","extracted_points":{},"each":[{"id":"price","question":"What does it cost?","grading_sha256":"6a7165bcdd0f","evidence_sha256":"e3b0c44298fc1c14"}],"case_answer_tokens":16,"evidence_order":"best-first","require_citations":false,"without_documents":false,"retrieval":{"candidates":50,"top_k":5,"chunk_size":800,"chunk_overlap":0,"hybrid":false,"embedding_model":null,"rerank":false,"rerank_model":null,"parents":false,"retriever":"bm25","terms_version":1,"documents":1,"chunks":1,"sha256":"629cd5ee52b666d4bdd3f6134f3435d99a957cf944cab2bf5f74a623d1cbbb43"},"judge":{"name":"rules","kind":"rules","version":1},"wording_sha256":"8c109fe03fc4e7b03c73dee8813cf610cf186dd9a57ff0b1fbecb4b6e961525b","grading_version":2,"refusal_version":2,"seed":0,"not_chosen":0}}},"board":{"identity":{"hostname":"lab","model":null,"machine":"x86_64","serial":null},"firmware":"example 1.0","workdir":"/data/edgectx/board","link":{},"kernel":"Linux 6.1.0","l4t":null,"uptime_s":3128.63,"memory_total_bytes":25273532416,"memory_available_bytes":21678108672,"swap_total_bytes":0,"name":"lab","address":"local","hooks_sha256":{},"model_path":"/data/tiny.gguf","staged":{"model":"/data/tiny.gguf"}},"runtime":{"python":"3.11.7","llama_cpp_python":"0.3.38","numpy":"2.4.6","psutil":"7.2.2","libraries_sha256":"e25dc551ce5a1a51f55c902ca7fd3c6b6b1efea51ce33d5cfe384475270ac3a8","build":"CPU : SSE3 = 1 | SSSE3 = 1 | AVX = 1 | AVX_VNNI = 1 | AVX2 = 1 | F16C = 1 | FMA = 1 | BMI2 = 1 | AVX512 = 1 | AVX512_VBMI = 1 | AVX512_VNNI = 1 | AVX512_BF16 = 1 | LLAMAFILE = 1 | OPENMP = 1 | REPACK = 1","gpu_offload":false,"cpus":[0,1],"cores":2,"agent_sha256":"08a862e3c1a5380eff7a8a07d3a86e3b7cb6670abfe4ac4c6be93b10c5ce982b"},"notes":[],"status":"completed","error":null,"wall_s":7.755376245000207,"rescored_from":null}','{"run_id":"gate","started_at":"2027-01-01T06:38:58+00:00","status":"completed","model":"tiny.gguf","board":"lab","max_context":512,"at_least":true,"limited_by":[]}');
INSERT INTO "runs" VALUES('night-1/lab/tiny','2027-01-01T06:39:10+00:00','completed','{"run_id":"night-1/lab/tiny","job_key":"1d42f4a7a5484569","started_at":"2027-01-01T06:39:10+00:00","edgectx_version":"0.1.0","settings":{"lengths":[512],"refine":false,"cold":false,"beyond_claimed":false,"question":null,"system":null,"image_tokens":null,"answer_tokens":64,"checks":[],"checks_named":true,"named":[],"tasks":[],"budget":null,"language":null,"seed":0,"allow_swap":false,"cool_to":null,"heat_soak":null,"turn_tokens":128,"soak":null,"slots":null,"fresh_boot":false,"expect_firmware":null,"require":512,"exported":false,"runtime":{"threads":1,"threads_batch":null,"cpus":null,"cache_type_k":"f16","cache_type_v":"f16","flash_attn":true,"batch":2048,"ubatch":512,"gpu_layers":0,"rope_freq_base":null,"mmap":true,"swa_full":false,"image_min_tokens":null,"image_max_tokens":null,"mmproj_offload":null},"runtime_named":[],"limits":{"energy":null,"memory":null,"free":null,"kv":null,"decode":null,"ttft":60.0,"turn_ttft":null},"thresholds":{"ttft_margin":0.15,"max_other_cpu":0.1,"max_slowdown":0.3,"min_chat_recall":0.5,"max_drift":0.25,"min_case_pass":0.8,"min_task_ratio":0.85,"min_task_control":0.5,"min_task_score":null,"max_kl":0.5,"max_fidelity_ratio":3.0,"min_needle_ratio":0.85,"min_needle_control":0.5,"max_perplexity_ratio":1.5,"max_control_perplexity":0.01,"max_decoding_gap":1.0},"tolerances":{"energy_tolerance":0.3,"memory_tolerance":33554432,"free_tolerance":null,"decode_tolerance":0.3,"ttft_tolerance":0.3,"slowdown_tolerance":0.2,"growth_tolerance":null,"turn_ttft_tolerance":0.5,"recall_tolerance":0.35,"score_tolerance":0.1,"kl_tolerance":0.02,"needle_tolerance":0.1,"perplexity_tolerance":0.05,"context_tolerance":0.1},"allow_change":[]},"plan":{"targets":[{"length":512,"case":""}],"claimed_context":8192,"vocab_size":413,"floor":512,"shared_pass":true,"engine":"agent","capabilities":["logits","rollback","visible_cache"],"impossible":{},"text_only":false,"frames":[],"baseline":null,"exams":[],"passages":0,"warnings":[],"unheeded_end_of_turn":null,"notes":{}},"model":{"name":"tiny.gguf","architecture":"llama","files":[{"name":"tiny.gguf","bytes":347072,"sha256":"9dc4f4adbdea50291201ccb56fdc2e98a08d12adbcc3c7558d3ad6166bcb89e1"}]},"prompts":{"corpus":"corpus.txt","corpus_sha256":"4e175ae54b0f0d00a531b6c2943a2b1d679951808fdb8ecb3e91a161ca9506a0","language":"en","sha256":"aacc174110d56cd5370ca624acfc1d4db344ad962238311f0cdaad1fbe1a0fee"},"board":{"identity":{"hostname":"lab","model":null,"machine":"x86_64","serial":null},"firmware":"example 1.0","workdir":"/data/edgectx/board","link":{},"kernel":"Linux 6.1.0","l4t":null,"uptime_s":3140.25,"memory_total_bytes":25273532416,"memory_available_bytes":21046689792,"swap_total_bytes":0,"name":"lab","address":"local","hooks_sha256":{},"model_path":"/data/tiny.gguf","staged":{"model":"/data/tiny.gguf"}},"runtime":{"python":"3.11.7","llama_cpp_python":"0.3.38","numpy":"2.4.6","psutil":"7.2.2","libraries_sha256":"e25dc551ce5a1a51f55c902ca7fd3c6b6b1efea51ce33d5cfe384475270ac3a8","build":"CPU : SSE3 = 1 | SSSE3 = 1 | AVX = 1 | AVX_VNNI = 1 | AVX2 = 1 | F16C = 1 | FMA = 1 | BMI2 = 1 | AVX512 = 1 | AVX512_VBMI = 1 | AVX512_VNNI = 1 | AVX512_BF16 = 1 | LLAMAFILE = 1 | OPENMP = 1 | REPACK = 1","gpu_offload":false,"cpus":[0,1],"cores":2,"agent_sha256":"08a862e3c1a5380eff7a8a07d3a86e3b7cb6670abfe4ac4c6be93b10c5ce982b"},"notes":[],"status":"completed","error":null,"wall_s":4.10279596700002,"rescored_from":null}','{"run_id":"night-1/lab/tiny","started_at":"2027-01-01T06:39:10+00:00","status":"completed","model":"tiny.gguf","board":"lab","max_context":512,"at_least":true,"limited_by":[]}');
CREATE TABLE samples (
            run_id TEXT NOT NULL REFERENCES runs,
            position INTEGER NOT NULL,
            length INTEGER NOT NULL,
            kind TEXT NOT NULL,
            case_name TEXT NOT NULL,
            attempt INTEGER NOT NULL,
            allocated INTEGER NOT NULL,
            data TEXT NOT NULL,
            PRIMARY KEY (run_id, position),
            UNIQUE (run_id, length, kind, case_name, attempt)
        );
INSERT INTO "samples" VALUES('run',0,1024,'load','',1,1024,'{"effective": {"backend": "CPU", "gpu_layers": 0, "flash_attn": true, "rope_freq_base": 10000.0, "cache_type_k": "f16", "cache_type_v": "f16", "mmap": true, "window_cells": null, "context": 1024, "slots": 1, "batch": 1024, "ubatch": 512, "threads": 1, "threads_batch": 1, "cpus": [0, 1]}, "kv_bytes": 524288, "buffers": {"model": {"CPU_Mapped": 335544}, "output": {"CPU": 0}, "KV": {"CPU": 524288}, "compute": {"CPU": 1981809}}, "warnings": [], "load_s": 0.03148615300005986, "evaluated": 5, "memory": {"peak_bytes": 50065408, "resident_bytes": 50065408, "anonymous_bytes": 25899008, "file_backed_bytes": 24166400, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 45002752}, "conditions": {"available_before_bytes": 21773336576, "start_temperature_c": null, "lowest_available_bytes": 21679108096, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.86, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13770752, "cpu": null}, "trace": [[0.0, 7, 20764, null], [0.86, 47, 20674, null]], "forecast": {"kv_bytes": 524288, "memory_bytes": 3099584}}');
INSERT INTO "samples" VALUES('run',1,2048,'load','',1,2048,'{"effective": {"backend": "CPU", "gpu_layers": 0, "flash_attn": true, "rope_freq_base": 10000.0, "cache_type_k": "f16", "cache_type_v": "f16", "mmap": true, "window_cells": null, "context": 2048, "slots": 1, "batch": 2048, "ubatch": 512, "threads": 1, "threads_batch": 1, "cpus": [0, 1]}, "kv_bytes": 1048576, "buffers": {"model": {"CPU_Mapped": 335544}, "output": {"CPU": 0}, "KV": {"CPU": 1048576}, "compute": {"CPU": 3030385}}, "warnings": [], "load_s": 0.021551183000156016, "evaluated": 5, "memory": {"peak_bytes": 51228672, "resident_bytes": 51228672, "anonymous_bytes": 27062272, "file_backed_bytes": 24166400, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 45002752}, "conditions": {"available_before_bytes": 21773336576, "start_temperature_c": null, "lowest_available_bytes": 21675184128, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.023, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13783040, "cpu": null}, "trace": [[0.0, 47, 20672, null], [0.02, 48, 20671, null]], "forecast": {"kv_bytes": 1048576, "memory_bytes": 4672448}}');
INSERT INTO "samples" VALUES('run',2,1024,'load','',2,1024,'{"effective": {"backend": "CPU", "gpu_layers": 0, "flash_attn": true, "rope_freq_base": 10000.0, "cache_type_k": "f16", "cache_type_v": "f16", "mmap": true, "window_cells": null, "context": 1024, "slots": 1, "batch": 1024, "ubatch": 512, "threads": 1, "threads_batch": 1, "cpus": [0, 1]}, "kv_bytes": 524288, "buffers": {"model": {"CPU_Mapped": 335544}, "output": {"CPU": 0}, "KV": {"CPU": 524288}, "compute": {"CPU": 1981809}}, "warnings": [], "load_s": 0.033812443999977404, "evaluated": 5, "memory": {"peak_bytes": 50061312, "resident_bytes": 50061312, "anonymous_bytes": 25890816, "file_backed_bytes": 24170496, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 44998656}, "conditions": {"available_before_bytes": 21673426944, "start_temperature_c": null, "lowest_available_bytes": 21623996416, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.924, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13787136, "cpu": null}, "trace": [[0.0, 6, 20669, null], [0.92, 47, 20622, null]], "forecast": {"kv_bytes": 524288, "memory_bytes": 3099584}}');
INSERT INTO "samples" VALUES('run',3,1024,'prefill','',1,1024,'{"prompt_tokens": 960, "prompt_sha256": "95008fb11d100de076e93471e463b0e75b9f14c8478ef2b68f47d00a9e2d7565", "ttft_s": 0.084788, "stopped": null, "reached": [960, 0.084788], "conditions": {"available_before_bytes": 21673426944, "start_temperature_c": null, "lowest_available_bytes": 21623898112, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.096, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13787136, "cpu": null}, "curve": [[0, 0.000567280999803188, 50315264], [512, 0.036389, 51654656], [960, 0.084788, 52232192]], "tokenize_s": 0.000567280999803188, "evaluated": 960, "memory": {"peak_bytes": 52236288, "resident_bytes": 52236288, "anonymous_bytes": 27934720, "file_backed_bytes": 24301568, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 44998656}, "trace": [[0.0, 47, 20622, null], [0.1, 49, 20622, null]]}');
INSERT INTO "samples" VALUES('run',4,1024,'answer','',1,1024,'{"decode_tps": 1220.2822295826645, "tokens": [250, 409, 28, 250, 409, 28, 28, 28, 28, 250, 409, 116, 409, 116, 409, 28, 28, 28, 28, 185, 297, 6, 131, 4, 206, 50, 28, 196, 129, 84, 357, 253], "ended_at": 23, "finite": true, "evaluated": 0, "memory": {"peak_bytes": 52375552, "resident_bytes": 52375552, "anonymous_bytes": 28008448, "file_backed_bytes": 24367104, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 44998656}, "conditions": {"available_before_bytes": 21673426944, "start_temperature_c": null, "lowest_available_bytes": 21623750656, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.056, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13795328, "cpu": null}, "trace": [[0.0, 49, 20622, null], [0.06, 49, 20622, null]], "text": "\ufffdze\u0017\ufffdze\u0017\u0017\u0017\u0017\ufffdzeozeoze\u0017\u0017\u0017\u0017\ufffdJ\u0001~"}');
INSERT INTO "samples" VALUES('run',5,1024,'decoding','',1,1024,'{"logprobs": [-3.02608, -1.60816, -2.76133, -2.80942, -1.66528, -2.25593, -1.52737, -0.94489, -1.2388, -2.87177, -1.77647, -2.82644, -3.20794, -2.76563, -2.48403, -3.03201, -1.19831, -1.49111, -2.59678, -3.32477, -2.80354, -2.23145, -2.54776, -2.79378, -2.42575, -2.83586, -3.05841, -3.00797, -2.08082, -1.81852, -3.16585, -1.99151], "best_logprobs": [-3.02608, -1.60816, -2.76133, -2.80942, -1.66528, -2.25593, -1.52737, -0.94489, -1.2388, -2.87177, -1.77647, -2.82644, -3.20794, -2.76563, -2.48403, -3.03201, -1.19831, -1.49111, -2.59678, -3.32477, -2.80354, -2.23145, -2.54776, -2.79378, -2.42575, -2.83586, -3.05841, -3.00797, -2.08082, -1.81852, -3.16585, -1.99151], "evaluated": 64, "conditions": {"available_before_bytes": 21673426944, "start_temperature_c": null, "lowest_available_bytes": 21623750656, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.017, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13803520, "cpu": null}, "trace": [[0.0, 49, 20622, null], [0.02, 50, 20622, null]], "prompt_sha256": "ed83829dd97c83e8e5a26c271332bf89a50f38cd432a1abb5f57b5a1e7fb1d33"}');
INSERT INTO "samples" VALUES('conversation',0,512,'load','',1,512,'{"effective": {"backend": "CPU", "gpu_layers": 0, "flash_attn": true, "rope_freq_base": 10000.0, "cache_type_k": "f16", "cache_type_v": "f16", "mmap": true, "window_cells": null, "context": 512, "slots": 1, "batch": 512, "ubatch": 512, "threads": 1, "threads_batch": 1, "cpus": [0, 1]}, "kv_bytes": 262144, "buffers": {"model": {"CPU_Mapped": 335544}, "output": {"CPU": 0}, "KV": {"CPU": 262144}, "compute": {"CPU": 2044723}}, "warnings": [], "load_s": 0.036525274999803514, "evaluated": 5, "memory": {"peak_bytes": 49758208, "resident_bytes": 49758208, "anonymous_bytes": 25612288, "file_backed_bytes": 24145920, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 45043712}, "conditions": {"available_before_bytes": 21703479296, "start_temperature_c": null, "lowest_available_bytes": 21670301696, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.953, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13770752, "cpu": null}, "trace": [[0.0, 7, 20696, null], [0.95, 47, 20666, null]], "forecast": {"kv_bytes": 262144, "memory_bytes": 2313152}}');
INSERT INTO "samples" VALUES('conversation',1,512,'load','',2,512,'{"effective": {"backend": "CPU", "gpu_layers": 0, "flash_attn": true, "rope_freq_base": 10000.0, "cache_type_k": "f16", "cache_type_v": "f16", "mmap": true, "window_cells": null, "context": 512, "slots": 1, "batch": 512, "ubatch": 512, "threads": 1, "threads_batch": 1, "cpus": [0, 1]}, "kv_bytes": 262144, "buffers": {"model": {"CPU_Mapped": 335544}, "output": {"CPU": 0}, "KV": {"CPU": 262144}, "compute": {"CPU": 2044723}}, "warnings": [], "load_s": 0.035237482999946224, "evaluated": 5, "memory": {"peak_bytes": 49766400, "resident_bytes": 49766400, "anonymous_bytes": 25600000, "file_backed_bytes": 24166400, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 44994560}, "conditions": {"available_before_bytes": 21670301696, "start_temperature_c": null, "lowest_available_bytes": 21670301696, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.932, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13774848, "cpu": null}, "trace": [[0.0, 3, 20666, null], [0.93, 47, 20687, null]], "forecast": {"kv_bytes": 262144, "memory_bytes": 2313152}}');
INSERT INTO "samples" VALUES('conversation',2,512,'prefill','',1,512,'{"prompt_tokens": 448, "prompt_sha256": "b04147e74897680befe17a0310b04d17e7132490eb559cc3cb869c7c0b152f04", "ttft_s": 0.023864, "stopped": null, "reached": [448, 0.023864], "conditions": {"available_before_bytes": 21670301696, "start_temperature_c": null, "lowest_available_bytes": 21692358656, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.036, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13783040, "cpu": null}, "curve": [[0, 0.0003394089999346761, 49868800], [448, 0.023864, 51277824]], "tokenize_s": 0.0003394089999346761, "evaluated": 448, "memory": {"peak_bytes": 51281920, "resident_bytes": 51281920, "anonymous_bytes": 26984448, "file_backed_bytes": 24297472, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 44994560}, "trace": [[0.0, 47, 20687, null], [0.04, 48, 20687, null]]}');
INSERT INTO "samples" VALUES('conversation',3,512,'answer','',1,512,'{"decode_tps": 1862.9031607178554, "tokens": [359, 69, 42, 131, 357, 357, 357, 357, 402, 245, 357, 357, 357, 388, 291, 203, 103, 29, 295, 391, 50, 153, 21, 131, 262, 410, 367, 391, 291, 203, 141, 44], "ended_at": null, "finite": true, "evaluated": 0, "memory": {"peak_bytes": 51384320, "resident_bytes": 51384320, "anonymous_bytes": 27021312, "file_backed_bytes": 24363008, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 44994560}, "conditions": {"available_before_bytes": 21670301696, "start_temperature_c": null, "lowest_available_bytes": 21692358656, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.04, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13783040, "cpu": null}, "trace": [[0.0, 48, 20687, null], [0.04, 49, 20687, null]], "text": "ge@%~fufufufutu\ufffdfufufuraD\ufffdb\u0018Hro-\ufffd\u0010~azikuroD\u0188''"}');
INSERT INTO "samples" VALUES('conversation',4,512,'decoding','',1,512,'{"logprobs": [-3.15128, -2.4099, -2.3239, -2.64182, -2.57191, -2.27417, -2.11387, -1.25648, -3.27108, -3.11516, -2.25478, -1.77411, -2.09194, -2.66991, -2.7182, -2.59568, -2.30693, -2.7301, -3.08422, -2.70001, -2.10963, -3.33119, -2.21697, -1.92883, -2.64739, -3.23048, -2.57723, -3.16601, -2.7378, -3.35185, -2.93004, -2.99095], "best_logprobs": [-3.15128, -2.4099, -2.3239, -2.64182, -2.57191, -2.27417, -2.11387, -1.25648, -3.27108, -3.11516, -2.25478, -1.77411, -2.09194, -2.66991, -2.7182, -2.59568, -2.30693, -2.7301, -3.08422, -2.70001, -2.10963, -3.33119, -2.21697, -1.92883, -2.64739, -3.23048, -2.57723, -3.16601, -2.7378, -3.35185, -2.93004, -2.99095], "evaluated": 64, "conditions": {"available_before_bytes": 21670301696, "start_temperature_c": null, "lowest_available_bytes": 21692416000, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.033, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13787136, "cpu": null}, "trace": [[0.0, 49, 20687, null], [0.03, 49, 20687, null]], "prompt_sha256": "bcf12f80b36d56461ec4562aa579eca6c5b6d40fdd37624c2acceb028916096b"}');
INSERT INTO "samples" VALUES('conversation',5,512,'load','(questions)',1,512,'{"effective": {"backend": "CPU", "gpu_layers": 0, "flash_attn": true, "rope_freq_base": 10000.0, "cache_type_k": "f16", "cache_type_v": "f16", "mmap": true, "window_cells": null, "context": 512, "slots": 1, "batch": 512, "ubatch": 512, "threads": 1, "threads_batch": 1, "cpus": [0, 1]}, "kv_bytes": 262144, "buffers": {"model": {"CPU_Mapped": 335544}, "output": {"CPU": 0}, "KV": {"CPU": 262144}, "compute": {"CPU": 2044723}}, "warnings": [], "load_s": 0.023309623000386637, "evaluated": 5, "memory": {"peak_bytes": 49741824, "resident_bytes": 49741824, "anonymous_bytes": 25608192, "file_backed_bytes": 24133632, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 44969984}, "conditions": {"available_before_bytes": 21692821504, "start_temperature_c": null, "lowest_available_bytes": 21692571648, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.751, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13795328, "cpu": null}, "trace": [[0.0, 4, 20687, null], [0.75, 47, 20687, null]], "forecast": {"kv_bytes": 262144, "memory_bytes": 2313152}}');
INSERT INTO "samples" VALUES('conversation',6,512,'turn','turn 1',1,512,'{"ttft_s": 0.01202003899970805, "decode_tps": 11696.096182338411, "counted": 146, "reused": 0, "evaluated": 146, "memory": {"peak_bytes": 50307072, "resident_bytes": 50307072, "anonymous_bytes": 26042368, "file_backed_bytes": 24264704, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 44969984}, "conditions": {"available_before_bytes": 21692821504, "start_temperature_c": null, "lowest_available_bytes": 21691170816, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.02, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13795328, "cpu": null}, "trace": [[0.0, 47, 20686, null], [0.02, 47, 20686, null]], "text": "\ufffd\u0011kfufufufufu\ufffd\ufffd\ufffdB\u0007\ufffd\u000b%\ufffd@nape\u0007beD\ufffd pe \ufffd\ufffdcpe\u0007", "said": "visitor to our visitor the in our of and our of was.\n\nof we that to the and in we The was visitor was.\n\nthat in we was was to was to was and of of.\n\nwas visitor in the that our we our our we in to.\n\nvisitor and that our our was we was to visitor we we.\n\nthat the was in was\n\nIn one sentence, what is this text about?", "prose_end": 92, "number": 1, "opens": true, "last": false, "mark": "", "prompt_tokens": 146, "shared": 0, "room": 32, "answer": "\ufffd\u0011kfufufufufu\ufffd\ufffd\ufffdB\u0007\ufffd\u000b%\ufffd@nape\u0007beD\ufffd pe \ufffd\ufffdcpe\u0007"}');
INSERT INTO "samples" VALUES('conversation',7,512,'turn','turn 2',1,512,'{"ttft_s": 0.01569896000000881, "decode_tps": 1457.952188568917, "counted": 343, "reused": 146, "evaluated": 197, "memory": {"peak_bytes": 50585600, "resident_bytes": 50585600, "anonymous_bytes": 26320896, "file_backed_bytes": 24264704, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 44969984}, "conditions": {"available_before_bytes": 21692821504, "start_temperature_c": null, "lowest_available_bytes": 21682339840, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.041, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13799424, "cpu": null}, "trace": [[0.0, 47, 20682, null], [0.04, 48, 20677, null]], "text": "\ufffdc\u0018\ufffdsilu\ufffd T\b\ufffdro-\ufffd\u0750\u0004 theah\u0010M \u0188,h~avoX\ufffdx", "said": "our of that The of that and.\n\nthat The The visitor the was we in visitor the was was.\n\nwas to to we the the we of The of that we.\n\nthe to The of of visitor and The in the The we.\n\nof and that our we The visitor we the visitor our and.\n\nof was to The in to was in and and our of.\n\nIn one sentence, what is this text about?", "prose_end": 184, "number": 2, "opens": false, "last": false, "mark": "", "prompt_tokens": 343, "shared": 146, "room": 32, "answer": "\ufffdc\u0018\ufffdsilu\ufffd T\b\ufffdro-\ufffd\u0750\u0004 theah\u0010M \u0188,h~avoX\ufffdx"}');
INSERT INTO "samples" VALUES('conversation',8,512,'turn','turn 3',1,512,'{"ttft_s": 0.01138877199991839, "decode_tps": null, "counted": 438, "reused": 343, "places": [[398, [[398, -2.3619], [211, -3.3443], [395, -3.413], [104, -3.4212], [294, -3.5786]]], [104, [[104, -2.339], [398, -2.9384], [395, -3.3825], [247, -3.4479], [250, -3.5584]]], [21, [[21, -3.1974], [84, -3.3191], [109, -3.3671], [100, -3.5853], [232, -3.709]]], [102, [[102, -3.0181], [319, -3.1738], [342, -3.5285], [28, -3.5631], [89, -3.6685]]], [367, [[367, -2.9574], [52, -3.3701], [350, -3.6971], [316, -3.81], [373, -3.8124]]], [384, [[384, -2.6458], [264, -2.7533], [21, -2.9252], [277, -3.712], [273, -3.8021]]], [357, [[357, -1.6155], [385, -2.5274], [215, -2.7838], [288, -3.1506], [350, -3.4826]]], [206, [[206, -2.0389], [28, -2.4574], [357, -2.6576], [95, -3.5402], [383, -3.7611]]], [103, [[103, -2.3903], [284, -3.4858], [335, -3.6211], [257, -3.6986], [50, -3.7649]]], [385, [[385, -2.6564], [252, -2.8828], [386, -2.9997], [74, -3.2169], [167, -3.3099]]], [372, [[372, -2.9005], [350, -3.102], [227, -3.4809], [319, -3.5012], [151, -3.5543]]], [241, [[241, -2.6302], [284, -3.1115], [112, -3.4918], [26, -3.7063], [234, -3.7377]]], [22, [[22, -2.4831], [151, -3.2508], [377, -3.3128], [98, -3.5047], [301, -3.7675]]], [187, [[187, -2.193], [378, -2.9473], [300, -3.3967], [160, -3.4964], [222, -3.7134]]], [129, [[129, -2.9278], [161, -2.9357], [385, -3.5043], [269, -3.6559], [206, -3.8691]]], [384, [[384, -2.2087], [179, -2.9181], [389, -3.6793], [73, -3.7704], [402, -3.7957]]], [187, [[187, -2.4595], [131, -2.5231], [71, -2.9808], [90, -3.0598], [215, -3.2413]]], [385, [[385, -2.3596], [241, -3.2341], [291, -3.3702], [335, -3.511], [400, -3.7311]]], [350, [[350, -1.9946], [258, -2.4411], [230, -3.2498], [372, -3.3528], [407, -3.4982]]], [161, [[161, -3.1349], [269, -3.1451], [129, -3.3025], [305, -3.4662], [181, -3.4853]]], [314, [[314, -2.826], [366, -3.0054], [0, -3.2318], [349, -3.403], [50, -3.506]]], [384, [[384, -2.3572], [335, -3.0807], [277, -3.613], [58, -3.7665], [281, -3.9067]]], [203, [[203, -2.7974], [279, -3.0061], [248, -3.0498], [241, -3.3442], [12, -3.6397]]], [125, [[125, -2.7786], [144, -3.0617], [372, -3.2427], [102, -3.3207], [291, -3.5089]]], [152, [[152, -1.9032], [233, -3.3635], [64, -3.6858], [329, -3.7314], [52, -3.7816]]], [204, [[204, -2.7951], [311, -2.8823], [42, -3.4373], [403, -3.5775], [21, -3.5976]]], [384, [[384, -2.207], [58, -3.0746], [261, -3.4023], [277, -4.0143], [348, -4.0597]]], [181, [[181, -2.895], [152, -3.0827], [81, -3.381], [202, -3.749], [98, -3.7551]]], [42, [[42, -1.2781], [209, -2.8621], [204, -3.3788], [61, -3.5357], [319, -3.9367]]], [131, [[131, -1.5736], [168, -2.1633], [120, -3.2662], [109, -3.3065], [196, -3.8573]]], [388, [[388, -2.6873], [175, -3.4609], [257, -3.4672], [75, -3.5089], [116, -3.5637]]], [357, [[357, -1.5598], [86, -3.5733], [317, -3.6392], [26, -3.6441], [104, -3.7438]]]], "evaluated": 95, "memory": {"peak_bytes": 51150848, "resident_bytes": 51150848, "anonymous_bytes": 26353664, "file_backed_bytes": 24797184, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 44969984}, "conditions": {"available_before_bytes": 21692821504, "start_temperature_c": null, "lowest_available_bytes": 21678145536, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.049, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13819904, "cpu": null}, "trace": [[0.0, 48, 20673, null], [0.05, 48, 20673, null]], "text": "tac\u0010akupefu\ufffdbpilu\ufffd\u0011\ufffd|pe\ufffdpidi\ufffd tpe\ufffdx\ufffd\ufffdpe\ufffd%~rafu", "said": "In one sentence, what is this text about?", "prose_end": 184, "number": 3, "opens": false, "last": true, "mark": "", "prompt_tokens": 438, "shared": 343, "room": 32, "prompt_sha256": "d1b2af2f894d24932f368256522c9607ddd89bfcdcba9141452e5c83924c17ce", "answer": "tac\u0010akupefu\ufffdbpilu\ufffd\u0011\ufffd|pe\ufffdpidi\ufffd tpe\ufffdx\ufffd\ufffdpe\ufffd%~rafu"}');
INSERT INTO "samples" VALUES('conversation',9,512,'turn_overflow','turn_overflow',1,512,'{"refused": "llama.cpp finds no room in the cache", "evaluated": 0, "memory": {"peak_bytes": 51216384, "resident_bytes": 51216384, "anonymous_bytes": 26419200, "file_backed_bytes": 24797184, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 44969984}, "conditions": {"available_before_bytes": 21692821504, "start_temperature_c": null, "lowest_available_bytes": 21665255424, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.009, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13844480, "cpu": null}, "trace": [[0.0, 48, 20665, null], [0.01, 48, 20661, null]], "said": "was the that and the and of we and and and we.\n\nwas was visitor to to visitor the of and of visitor to.\n\nour was to to visitor to visitor the to of The in.\n\nin was that our in and in that our that of we.\n\nwas the visitor we to visitor and of visitor the our in.\n\nThe The visitor our and we The our to the and to.\n\nthat our The in\n\nIn one sentence, what is this text about?", "prose_end": 184, "number": 4, "opens": false, "last": false, "mark": "", "prompt_tokens": 649, "shared": 438, "room": 32}');
INSERT INTO "samples" VALUES('conversation',10,512,'load','(questions)',2,512,'{"effective": {"backend": "CPU", "gpu_layers": 0, "flash_attn": true, "rope_freq_base": 10000.0, "cache_type_k": "f16", "cache_type_v": "f16", "mmap": true, "window_cells": null, "context": 512, "slots": 1, "batch": 512, "ubatch": 512, "threads": 1, "threads_batch": 1, "cpus": [0, 1]}, "kv_bytes": 262144, "buffers": {"model": {"CPU_Mapped": 335544}, "output": {"CPU": 0}, "KV": {"CPU": 262144}, "compute": {"CPU": 2044723}}, "warnings": [], "load_s": 0.0319410459997016, "evaluated": 5, "memory": {"peak_bytes": 49676288, "resident_bytes": 49676288, "anonymous_bytes": 25600000, "file_backed_bytes": 24076288, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 45068288}, "conditions": {"available_before_bytes": 21660909568, "start_temperature_c": null, "lowest_available_bytes": 21648433152, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.712, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13844480, "cpu": null}, "trace": [[0.0, 6, 20653, null], [0.71, 47, 20649, null]], "forecast": {"kv_bytes": 262144, "memory_bytes": 2313152}}');
INSERT INTO "samples" VALUES('conversation',11,512,'turn_cold','turn_cold',1,512,'{"ttft_s": 0.02346331300032034, "decode_tps": null, "counted": 438, "reused": 0, "places": [[398, [[398, -2.3619], [211, -3.3443], [395, -3.413], [104, -3.4212], [294, -3.5786]]], [104, [[104, -2.339], [398, -2.9384], [395, -3.3825], [247, -3.4479], [250, -3.5584]]], [21, [[21, -3.1974], [84, -3.3191], [109, -3.3671], [100, -3.5853], [232, -3.709]]], [102, [[102, -3.0181], [319, -3.1738], [342, -3.5285], [28, -3.5631], [89, -3.6685]]], [367, [[367, -2.9574], [52, -3.3701], [350, -3.6971], [316, -3.81], [373, -3.8124]]], [384, [[384, -2.6458], [264, -2.7533], [21, -2.9252], [277, -3.712], [273, -3.8021]]], [357, [[357, -1.6155], [385, -2.5274], [215, -2.7838], [288, -3.1506], [350, -3.4826]]], [206, [[206, -2.0389], [28, -2.4574], [357, -2.6576], [95, -3.5402], [383, -3.7611]]], [103, [[103, -2.3903], [284, -3.4858], [335, -3.6211], [257, -3.6986], [50, -3.7649]]], [385, [[385, -2.6564], [252, -2.8828], [386, -2.9997], [74, -3.2169], [167, -3.3099]]], [372, [[372, -2.9005], [350, -3.102], [227, -3.4809], [319, -3.5012], [151, -3.5543]]], [241, [[241, -2.6302], [284, -3.1115], [112, -3.4918], [26, -3.7063], [234, -3.7377]]], [22, [[22, -2.4831], [151, -3.2508], [377, -3.3128], [98, -3.5047], [301, -3.7675]]], [187, [[187, -2.193], [378, -2.9473], [300, -3.3967], [160, -3.4964], [222, -3.7134]]], [129, [[129, -2.9278], [161, -2.9357], [385, -3.5043], [269, -3.6559], [206, -3.8691]]], [384, [[384, -2.2087], [179, -2.9181], [389, -3.6793], [73, -3.7704], [402, -3.7957]]], [187, [[187, -2.4595], [131, -2.5231], [71, -2.9808], [90, -3.0598], [215, -3.2413]]], [385, [[385, -2.3596], [241, -3.2341], [291, -3.3702], [335, -3.511], [400, -3.7311]]], [350, [[350, -1.9946], [258, -2.4411], [230, -3.2498], [372, -3.3528], [407, -3.4982]]], [161, [[161, -3.1349], [269, -3.1451], [129, -3.3025], [305, -3.4662], [181, -3.4853]]], [314, [[314, -2.826], [366, -3.0054], [0, -3.2318], [349, -3.403], [50, -3.506]]], [384, [[384, -2.3572], [335, -3.0807], [277, -3.613], [58, -3.7665], [281, -3.9067]]], [203, [[203, -2.7974], [279, -3.0061], [248, -3.0498], [241, -3.3442], [12, -3.6397]]], [125, [[125, -2.7786], [144, -3.0617], [372, -3.2427], [102, -3.3207], [291, -3.5089]]], [152, [[152, -1.9032], [233, -3.3635], [64, -3.6858], [329, -3.7314], [52, -3.7816]]], [204, [[204, -2.7951], [311, -2.8823], [42, -3.4373], [403, -3.5775], [21, -3.5976]]], [384, [[384, -2.207], [58, -3.0746], [261, -3.4023], [277, -4.0143], [348, -4.0597]]], [181, [[181, -2.895], [152, -3.0827], [81, -3.381], [202, -3.749], [98, -3.7551]]], [42, [[42, -1.2781], [209, -2.8621], [204, -3.3788], [61, -3.5357], [319, -3.9367]]], [131, [[131, -1.5736], [168, -2.1633], [120, -3.2662], [109, -3.3065], [196, -3.8573]]], [388, [[388, -2.6873], [175, -3.4609], [257, -3.4672], [75, -3.5089], [116, -3.5637]]], [357, [[357, -1.5598], [86, -3.5733], [317, -3.6392], [26, -3.6441], [104, -3.7438]]]], "evaluated": 438, "memory": {"peak_bytes": 51695616, "resident_bytes": 51695616, "anonymous_bytes": 26955776, "file_backed_bytes": 24739840, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 45068288}, "conditions": {"available_before_bytes": 21660909568, "start_temperature_c": null, "lowest_available_bytes": 21652619264, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.048, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13844480, "cpu": null}, "trace": [[0.0, 47, 20649, null], [0.05, 49, 20649, null]], "text": "tac\u0010akupefu\ufffdbpilu\ufffd\u0011\ufffd|pe\ufffdpidi\ufffd tpe\ufffdx\ufffd\ufffdpe\ufffd%~rafu", "said": "In one sentence, what is this text about?", "prose_end": 184, "cue": "", "number": 3, "opens": false, "last": false, "mark": "", "prompt_tokens": 438, "shared": 0, "room": 32, "answer": "tac\u0010akupefu\ufffdbpilu\ufffd\u0011\ufffd|pe\ufffdpidi\ufffd tpe\ufffdx\ufffd\ufffdpe\ufffd%~rafu"}');
INSERT INTO "samples" VALUES('images',0,768,'load','',1,768,'{"effective": {"backend": "CPU", "gpu_layers": 0, "flash_attn": true, "rope_freq_base": 10000.0, "cache_type_k": "f16", "cache_type_v": "f16", "mmap": true, "window_cells": 768, "context": 768, "slots": 1, "batch": 768, "ubatch": 512, "threads": 1, "threads_batch": 1, "cpus": [0, 1]}, "kv_bytes": 393216, "buffers": {"model": {"CPU_Mapped": 335544}, "output": {"CPU": 0}, "KV": {"CPU": 398458}, "compute": {"CPU": 2516582}}, "warnings": [], "load_s": 0.07203677999996216, "evaluated": 5, "memory": {"peak_bytes": 56135680, "resident_bytes": 56135680, "anonymous_bytes": 30564352, "file_backed_bytes": 25571328, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 44990464}, "conditions": {"available_before_bytes": 21627600896, "start_temperature_c": null, "lowest_available_bytes": 21624492032, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 1.212, "major_faults": 3, "faulting_s": 0.412, "governor": null, "power_mode": null, "supervisor_bytes": 13758464, "cpu": null}, "trace": [[0.0, 5, 20625, null], [1.05, 42, 20662, null], [1.21, 53, 20690, null]], "forecast": {"kv_bytes": 393216, "memory_bytes": 3588800}}');
INSERT INTO "samples" VALUES('images',1,768,'load','',2,768,'{"effective": {"backend": "CPU", "gpu_layers": 0, "flash_attn": true, "rope_freq_base": 10000.0, "cache_type_k": "f16", "cache_type_v": "f16", "mmap": true, "window_cells": 768, "context": 768, "slots": 1, "batch": 768, "ubatch": 512, "threads": 1, "threads_batch": 1, "cpus": [0, 1]}, "kv_bytes": 393216, "buffers": {"model": {"CPU_Mapped": 335544}, "output": {"CPU": 0}, "KV": {"CPU": 398458}, "compute": {"CPU": 2516582}}, "warnings": [], "load_s": 0.059631222000007256, "evaluated": 5, "memory": {"peak_bytes": 56053760, "resident_bytes": 56053760, "anonymous_bytes": 30564352, "file_backed_bytes": 25489408, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 44969984}, "conditions": {"available_before_bytes": 22003195904, "start_temperature_c": null, "lowest_available_bytes": 22004367360, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.833, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13766656, "cpu": null}, "trace": [[0.0, 7, 20985, null], [0.83, 53, 21010, null]], "forecast": {"kv_bytes": 393216, "memory_bytes": 3588800}}');
INSERT INTO "samples" VALUES('images',2,768,'prefill','',1,768,'{"prompt_tokens": 704, "prompt_sha256": "8383d4ad193425206cfbcf7c76c453624c3e45c12bd5ee83c4c8c91cef2e0208", "ttft_s": 0.100303, "stopped": null, "reached": [704, 0.100303], "conditions": {"available_before_bytes": 22003195904, "start_temperature_c": null, "lowest_available_bytes": 22025330688, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.104, "major_faults": 1, "faulting_s": 0.012, "governor": null, "power_mode": null, "supervisor_bytes": 13774848, "cpu": null}, "images": {"encoded": 1, "preprocess_s": 0.0015440780002791143, "encode_s": 0.012385718000132329}, "curve": [[0, 0.0004912180002065725, 56193024], [7, 0.011165, 56197120], [73, 0.046765, 59854848], [585, 0.07855, 60534784], [640, 0.087949, 60534784], [704, 0.100303, 60678144]], "tokenize_s": 0.0004912180002065725, "evaluated": 704, "memory": {"peak_bytes": 60682240, "resident_bytes": 60682240, "anonymous_bytes": 34508800, "file_backed_bytes": 26173440, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 44969984}, "trace": [[0.0, 53, 21010, null], [0.1, 57, 21004, null]]}');
INSERT INTO "samples" VALUES('images',3,768,'answer','',1,768,'{"decode_tps": 2881.1781549179605, "tokens": [17, 17, 17, 17, 17, 17, 17, 17, 17, 17, 17, 17, 17, 17, 17, 17, 17, 17, 17, 17, 17, 17, 17, 17, 17, 17, 17, 17, 17, 17, 17, 17], "ended_at": null, "finite": true, "evaluated": 0, "memory": {"peak_bytes": 60792832, "resident_bytes": 60792832, "anonymous_bytes": 34553856, "file_backed_bytes": 26238976, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 44969984}, "conditions": {"available_before_bytes": 22003195904, "start_temperature_c": null, "lowest_available_bytes": 22024790016, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.029, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13783040, "cpu": null}, "trace": [[0.0, 57, 21004, null], [0.03, 57, 21004, null]], "text": ""}');
INSERT INTO "samples" VALUES('images',4,768,'decoding','',1,768,'{"logprobs": [-1.32747, -1.33182, -1.37954, -1.40017, -1.41472, -1.37922, -1.33156, -1.28719, -1.27446, -1.27576, -1.25399, -1.22887, -1.19907, -1.17944, -1.19243, -1.23532, -1.2544, -1.24879, -1.20442, -1.1553, -1.11887, -1.10888, -1.12987, -1.15159, -1.15974, -1.15711, -1.14717, -1.1377, -1.14025, -1.13684, -1.12829, -1.1098], "best_logprobs": [-1.32747, -1.33182, -1.37954, -1.40017, -1.41472, -1.37922, -1.33156, -1.28719, -1.27446, -1.27576, -1.25399, -1.22887, -1.19907, -1.17944, -1.19243, -1.23532, -1.2544, -1.24879, -1.20442, -1.1553, -1.11887, -1.10888, -1.12987, -1.15159, -1.15974, -1.15711, -1.14717, -1.1377, -1.14025, -1.13684, -1.12829, -1.1098], "evaluated": 64, "conditions": {"available_before_bytes": 22003195904, "start_temperature_c": null, "lowest_available_bytes": 22022467584, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.013, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13783040, "cpu": null}, "trace": [[0.0, 57, 21002, null], [0.01, 58, 21002, null]], "prompt_sha256": "b5f271d347b3017ebb1c3b51eb2d7ff90d54736eb8562d584deb023f00723488"}');
INSERT INTO "samples" VALUES('baseline',0,512,'load','',1,512,'{"effective": {"backend": "CPU", "gpu_layers": 0, "flash_attn": true, "rope_freq_base": 10000.0, "cache_type_k": "f16", "cache_type_v": "f16", "mmap": true, "window_cells": null, "context": 512, "slots": 1, "batch": 512, "ubatch": 512, "threads": 1, "threads_batch": 1, "cpus": [0, 1]}, "kv_bytes": 262144, "buffers": {"model": {"CPU_Mapped": 335544}, "output": {"CPU": 0}, "KV": {"CPU": 262144}, "compute": {"CPU": 2044723}}, "warnings": [], "load_s": 0.028139129999999568, "evaluated": 5, "memory": {"peak_bytes": 49774592, "resident_bytes": 49774592, "anonymous_bytes": 25608192, "file_backed_bytes": 24166400, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 45002752}, "conditions": {"available_before_bytes": 21955854336, "start_temperature_c": null, "lowest_available_bytes": 21955792896, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.942, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13725696, "cpu": null}, "trace": [[0.0, 7, 20938, null], [0.94, 47, 20972, null]], "forecast": {"kv_bytes": 262144, "memory_bytes": 2313152}}');
INSERT INTO "samples" VALUES('baseline',1,512,'load','',2,512,'{"effective": {"backend": "CPU", "gpu_layers": 0, "flash_attn": true, "rope_freq_base": 10000.0, "cache_type_k": "f16", "cache_type_v": "f16", "mmap": true, "window_cells": null, "context": 512, "slots": 1, "batch": 512, "ubatch": 512, "threads": 1, "threads_batch": 1, "cpus": [0, 1]}, "kv_bytes": 262144, "buffers": {"model": {"CPU_Mapped": 335544}, "output": {"CPU": 0}, "KV": {"CPU": 262144}, "compute": {"CPU": 2044723}}, "warnings": [], "load_s": 0.03486177900003895, "evaluated": 5, "memory": {"peak_bytes": 49733632, "resident_bytes": 49733632, "anonymous_bytes": 25595904, "file_backed_bytes": 24137728, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 45023232}, "conditions": {"available_before_bytes": 21991477248, "start_temperature_c": null, "lowest_available_bytes": 21990686720, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 1.017, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13729792, "cpu": null}, "trace": [[0.0, 7, 20972, null], [1.0, 47, 20972, null], [1.02, 47, 20972, null]], "forecast": {"kv_bytes": 262144, "memory_bytes": 2313152}}');
INSERT INTO "samples" VALUES('baseline',2,512,'prefill','',1,512,'{"prompt_tokens": 448, "prompt_sha256": "b04147e74897680befe17a0310b04d17e7132490eb559cc3cb869c7c0b152f04", "ttft_s": 0.028019, "stopped": null, "reached": [448, 0.028019], "conditions": {"available_before_bytes": 21991477248, "start_temperature_c": null, "lowest_available_bytes": 21990764544, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.036, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13737984, "cpu": null}, "curve": [[0, 0.0003840559998025128, 49836032], [448, 0.028019, 51240960]], "tokenize_s": 0.0003840559998025128, "evaluated": 448, "memory": {"peak_bytes": 51245056, "resident_bytes": 51245056, "anonymous_bytes": 26976256, "file_backed_bytes": 24268800, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 45023232}, "trace": [[0.0, 47, 20972, null], [0.04, 48, 20972, null]]}');
INSERT INTO "samples" VALUES('baseline',3,512,'answer','',1,512,'{"decode_tps": 793.8880699729505, "tokens": [359, 69, 42, 131, 357, 357, 357, 357, 402, 245, 357, 357, 357, 388, 291, 203, 103, 29, 295, 391, 50, 153, 21, 131, 262, 410, 367, 391, 291, 203, 141, 44], "ended_at": null, "finite": true, "evaluated": 0, "memory": {"peak_bytes": 51347456, "resident_bytes": 51347456, "anonymous_bytes": 27013120, "file_backed_bytes": 24334336, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 45023232}, "conditions": {"available_before_bytes": 21991477248, "start_temperature_c": null, "lowest_available_bytes": 21990764544, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.085, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13746176, "cpu": null}, "trace": [[0.0, 48, 20972, null], [0.09, 48, 20972, null]], "text": "ge@%~fufufufutu\ufffdfufufuraD\ufffdb\u0018Hro-\ufffd\u0010~azikuroD\u0188''"}');
INSERT INTO "samples" VALUES('baseline',4,512,'decoding','',1,512,'{"logprobs": [-3.15128, -2.4099, -2.3239, -2.64182, -2.57191, -2.27417, -2.11387, -1.25648, -3.27108, -3.11516, -2.25478, -1.77411, -2.09194, -2.66991, -2.7182, -2.59568, -2.30693, -2.7301, -3.08422, -2.70001, -2.10963, -3.33119, -2.21697, -1.92883, -2.64739, -3.23048, -2.57723, -3.16601, -2.7378, -3.35185, -2.93004, -2.99095], "best_logprobs": [-3.15128, -2.4099, -2.3239, -2.64182, -2.57191, -2.27417, -2.11387, -1.25648, -3.27108, -3.11516, -2.25478, -1.77411, -2.09194, -2.66991, -2.7182, -2.59568, -2.30693, -2.7301, -3.08422, -2.70001, -2.10963, -3.33119, -2.21697, -1.92883, -2.64739, -3.23048, -2.57723, -3.16601, -2.7378, -3.35185, -2.93004, -2.99095], "evaluated": 64, "conditions": {"available_before_bytes": 21991477248, "start_temperature_c": null, "lowest_available_bytes": 21990346752, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.01, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13746176, "cpu": null}, "trace": [[0.0, 48, 20971, null], [0.01, 49, 20971, null]], "prompt_sha256": "bcf12f80b36d56461ec4562aa579eca6c5b6d40fdd37624c2acceb028916096b"}');
INSERT INTO "samples" VALUES('baseline',5,512,'load','(questions)',1,512,'{"effective": {"backend": "CPU", "gpu_layers": 0, "flash_attn": true, "rope_freq_base": 10000.0, "cache_type_k": "f16", "cache_type_v": "f16", "mmap": true, "window_cells": null, "context": 512, "slots": 1, "batch": 512, "ubatch": 512, "threads": 1, "threads_batch": 1, "cpus": [0, 1]}, "kv_bytes": 262144, "buffers": {"model": {"CPU_Mapped": 335544}, "output": {"CPU": 0}, "KV": {"CPU": 262144}, "compute": {"CPU": 2044723}}, "warnings": [], "load_s": 0.04905873600000632, "evaluated": 5, "memory": {"peak_bytes": 49766400, "resident_bytes": 49766400, "anonymous_bytes": 25600000, "file_backed_bytes": 24166400, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 44994560}, "conditions": {"available_before_bytes": 21990346752, "start_temperature_c": null, "lowest_available_bytes": 21964730368, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 1.109, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13750272, "cpu": null}, "trace": [[0.0, 6, 20971, null], [1.02, 42, 20949, null], [1.11, 47, 20947, null]], "forecast": {"kv_bytes": 262144, "memory_bytes": 2313152}}');
INSERT INTO "samples" VALUES('baseline',6,512,'question','cases#0',1,512,'{"groups": {"language": "en", "tags": [], "languages": ["en"]}, "id": "pump", "key": {"question": "When does the pump stop?", "expect": "answer", "retrieval": {"candidates": ["manual.md#1"], "sha256": "629cd5ee52b666d4", "figures": {"source_hit": true, "source_share": 1.0, "source_check": true, "terms": 1.0}, "terms_in_sources": 1.0}, "packing": {"length": 512, "tokens": 489, "passages": 2, "packed": 1, "trimmed_to": null, "padding_share": 0.851, "figures": {"source_hit": true, "source_share": 1.0, "source_check": true, "terms": 1.0}}}, "prompt_tokens": 489, "prompt_sha256": "700cd4fe66585ca94efd212c8e8a8c7d312b304f45e8492c89b594389baded52", "decode_tps": 738.2120818352762, "timed_at": {"clock": "board", "decode": [3118.439482689, 3118.46]}, "ended_at": null, "finite": true, "evaluated": 489, "memory": {"peak_bytes": 51437568, "resident_bytes": 51437568, "anonymous_bytes": 27074560, "file_backed_bytes": 24363008, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 44994560}, "conditions": {"available_before_bytes": 21990346752, "start_temperature_c": null, "lowest_available_bytes": 21949820928, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.072, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13750272, "cpu": null}, "trace": [[0.0, 47, 20937, null], [0.07, 49, 20932, null]], "score": 0.0, "answer": "\ufffd?\ufffd\ufffdb\ufffd%\ufffd visitofuM\ufffdfuko The\ufffd", "cut": true, "grading": {"behaviour": "answer", "checks": {"behaviour": true, "keywords": false, "source": true}, "keywords": {"passed": false, "recall": 0.0, "missing": ["70"]}, "citations": {"cited": {}, "dangling": [], "validity": null}, "grounded": {"status": "skipped", "reason": "it needs --judge nli, or an endpoint"}, "diagnosis": ["wrong_answer", "answer_cut"]}}');
INSERT INTO "samples" VALUES('baseline',7,512,'question','refusal#0',1,512,'{"groups": {"language": "en", "tags": [], "languages": ["en"]}, "id": "price", "key": {"question": "What does it cost?", "expect": "refuse", "retrieval": {"candidates": [], "sha256": "e3b0c44298fc1c14", "figures": {}}, "packing": {"length": 512, "tokens": 494, "passages": 2, "packed": 0, "trimmed_to": null, "padding_share": 1.0, "figures": {}}}, "prompt_tokens": 494, "prompt_sha256": "8119038e8e3545ee49c3421062268294f5b6d7f692dbca6a652d2e28ac5be77f", "decode_tps": 327.8365560806332, "timed_at": {"clock": "board", "decode": [3118.92410325, 3118.97]}, "ended_at": null, "finite": true, "evaluated": 494, "memory": {"peak_bytes": 51499008, "resident_bytes": 51499008, "anonymous_bytes": 27136000, "file_backed_bytes": 24363008, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 44994560}, "conditions": {"available_before_bytes": 21990346752, "start_temperature_c": null, "lowest_available_bytes": 21896970240, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.087, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13750272, "cpu": null}, "trace": [[0.0, 49, 20884, null], [0.09, 49, 20882, null]], "score": 0.0, "answer": "Ezizizizizizilu? visit\ufffd\ufffd\u0010hb/", "cut": true, "grading": {"behaviour": "answer", "checks": {"behaviour": false}, "citations": {"cited": {}, "dangling": [], "validity": null}, "grounded": {"status": "skipped", "reason": "it needs --judge nli, or an endpoint"}, "diagnosis": ["unfounded"]}}');
INSERT INTO "samples" VALUES('failed',0,1024,'load','',1,1024,'{"effective": {"backend": "CPU", "gpu_layers": 0, "flash_attn": true, "rope_freq_base": 10000.0, "cache_type_k": "f16", "cache_type_v": "f16", "mmap": true, "window_cells": null, "context": 1024, "slots": 1, "batch": 1024, "ubatch": 512, "threads": 1, "threads_batch": 1, "cpus": [0, 1]}, "kv_bytes": 524288, "buffers": {"model": {"CPU_Mapped": 335544}, "output": {"CPU": 0}, "KV": {"CPU": 524288}, "compute": {"CPU": 1981809}}, "warnings": [], "load_s": 0.04090548900012436, "evaluated": 5, "memory": {"peak_bytes": 50053120, "resident_bytes": 50053120, "anonymous_bytes": 25886720, "file_backed_bytes": 24166400, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 44994560}, "conditions": {"available_before_bytes": 21867888640, "start_temperature_c": null, "lowest_available_bytes": 21867827200, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 1.055, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13770752, "cpu": null}, "trace": [[0.0, 7, 20854, null], [1.02, 45, 20905, null], [1.05, 47, 20902, null]], "forecast": {"kv_bytes": 524288, "memory_bytes": 3099584}}');
INSERT INTO "samples" VALUES('failed',1,512,'load','(controls)',1,512,'{"effective": {"backend": "CPU", "gpu_layers": 0, "flash_attn": true, "rope_freq_base": 10000.0, "cache_type_k": "f16", "cache_type_v": "f16", "mmap": true, "window_cells": null, "context": 512, "slots": 1, "batch": 512, "ubatch": 512, "threads": 1, "threads_batch": 1, "cpus": [0, 1]}, "kv_bytes": 262144, "buffers": {"model": {"CPU_Mapped": 335544}, "output": {"CPU": 0}, "KV": {"CPU": 262144}, "compute": {"CPU": 2044723}}, "warnings": [], "load_s": 0.02153263499985769, "evaluated": 5, "memory": {"peak_bytes": 50331648, "resident_bytes": 50331648, "anonymous_bytes": 26165248, "file_backed_bytes": 24166400, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 44994560}, "conditions": {"available_before_bytes": 21867888640, "start_temperature_c": null, "lowest_available_bytes": 21916143616, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.024, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13783040, "cpu": null}, "trace": [[0.0, 47, 20901, null], [0.02, 48, 20900, null]], "forecast": {"kv_bytes": 262144, "memory_bytes": 2313152}}');
INSERT INTO "samples" VALUES('failed',2,512,'perplexity_control','passage',1,512,'{"logprobs": [-5.6367, -6.82276, -8.31925, -8.90579, -9.37038, -9.15219, -4.5813, -6.87099, -6.57657, -8.64899, -8.02489, -8.14884, -8.22866, -7.71244, -5.4133, -7.35957, -9.74621, -7.66361, -6.77444, -8.59167, -7.41157, -6.38231, -10.45751, -9.06163, -4.07818, -4.02125, -9.68962, -6.1488, -6.42547, -6.86323, -6.28782, -6.63798, -8.98896, -8.0429, -6.8944, -6.65476, -5.85131, -7.03798, -4.62591, -8.21935, -6.98636, -3.88535, -4.94459, -4.40018, -9.59576, -4.88032, -5.01962, -6.80553, -6.47639, -8.45432, -5.82732, -7.07056, -6.84232, -8.43527, -7.6926, -6.37916, -6.63681, -9.40322, -8.49948, -6.24225, -4.59998, -6.97505, -7.02176, -8.73252, -7.93627, -9.5292, -5.35839, -7.61665, -6.37793, -6.10309, -7.09384, -6.33852, -7.54779, -7.46147, -6.41562, -8.26032, -6.76131, -5.11223, -4.94529, -10.38087, -10.13809, -9.33986, -7.50748, -6.13821, -10.28441, -6.19528, -7.01764, -5.16852, -6.69464, -7.53529, -7.56552, -5.69073, -8.53266, -8.74013, -4.05806, -6.18278, -7.5361, -4.09036, -8.89325, -5.66572, -6.32021, -4.14527, -10.0841, -6.56573, -8.15704, -7.98234, -6.07921, -6.85667, -7.19364, -9.49374, -4.75179, -5.6645, -8.00079, -7.24344, -5.05349, -7.36663, -7.08329, -8.23042, -5.83522, -9.9103, -5.92695, -6.82756, -5.79564, -8.09577, -9.41201, -9.27901, -5.3976, -5.449], "best_logprobs": [-3.32024, -2.67348, -2.86506, -1.87206, -2.31381, -3.16026, -3.15212, -2.48778, -2.02943, -2.85938, -2.28629, -2.28837, -2.90581, -2.24896, -3.11552, -3.25415, -1.64612, -2.61227, -2.26362, -2.50433, -3.20436, -2.36458, -2.84775, -2.854, -2.70991, -2.35942, -2.2787, -2.64189, -2.48512, -2.53828, -3.17617, -3.08678, -2.66387, -2.29358, -2.58676, -2.4407, -3.02543, -3.21743, -1.49715, -2.65313, -2.70268, -2.4632, -3.38106, -3.48444, -2.2719, -2.77556, -3.18967, -2.64444, -2.91016, -3.13658, -3.03818, -3.38729, -2.61972, -3.08523, -2.96126, -3.46817, -2.88937, -1.99629, -2.87678, -2.01244, -3.23853, -3.09496, -3.30733, -2.96755, -3.00173, -2.5395, -2.28934, -3.17115, -3.35551, -2.90387, -3.22361, -2.60631, -3.1859, -2.38391, -3.3337, -3.0355, -2.74755, -3.40264, -3.57971, -2.53147, -2.60911, -2.46227, -3.01963, -3.53401, -2.10776, -1.50042, -3.30916, -3.20912, -2.93635, -3.05728, -3.10034, -2.72937, -2.8238, -2.6655, -3.00445, -3.25186, -1.3892, -3.01627, -2.30533, -3.45149, -2.80441, -2.96688, -2.79962, -3.47246, -3.06817, -3.15736, -3.38449, -3.31134, -3.52545, -2.22794, -3.42258, -3.27867, -2.54119, -3.27422, -1.75294, -2.49185, -2.31952, -2.49037, -2.1403, -2.20569, -3.27586, -2.7465, -2.6587, -2.31807, -1.25604, -3.01379, -3.13705, -3.09812], "evaluated": 418, "conditions": {"available_before_bytes": 21867888640, "start_temperature_c": null, "lowest_available_bytes": 21890035712, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.03, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13791232, "cpu": null}, "trace": [[0.0, 48, 20876, null], [0.03, 49, 20875, null]], "control": "passage", "prompt_sha256": "fa2bb802dac7afc699165abe35a8127d4fb5f34c47e1650cff5d3bc59055334d"}');
INSERT INTO "samples" VALUES('failed',3,768,'load','(controls)',1,768,'{"effective": {"backend": "CPU", "gpu_layers": 0, "flash_attn": true, "rope_freq_base": 10000.0, "cache_type_k": "f16", "cache_type_v": "f16", "mmap": true, "window_cells": null, "context": 768, "slots": 1, "batch": 768, "ubatch": 512, "threads": 1, "threads_batch": 1, "cpus": [0, 1]}, "kv_bytes": 393216, "buffers": {"model": {"CPU_Mapped": 335544}, "output": {"CPU": 0}, "KV": {"CPU": 398459}, "compute": {"CPU": 1719665}}, "warnings": [], "load_s": 0.025105527000050643, "evaluated": 5, "memory": {"peak_bytes": 49934336, "resident_bytes": 49934336, "anonymous_bytes": 25755648, "file_backed_bytes": 24178688, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 45010944}, "conditions": {"available_before_bytes": 21889765376, "start_temperature_c": null, "lowest_available_bytes": 21755269120, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.83, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13799424, "cpu": null}, "trace": [[0.0, 7, 20874, null], [0.83, 47, 20747, null]], "forecast": {"kv_bytes": 393216, "memory_bytes": 2706368}}');
INSERT INTO "samples" VALUES('failed',4,768,'needle_control','needles 1',1,768,'{"logprobs": [-5.3034, -5.81594, -4.52962, -6.60295, -7.79012, -7.194, -7.0222, -7.30354, -5.67083, -6.89207, -7.7317, -7.65726, -6.34442, -6.20123, -7.97379, -9.18521, -8.12887, -5.82991, -5.87879, -9.76211, -8.13175, -7.93949, -7.55784, -5.69191, -7.73405, -7.01638, -7.9167, -9.56841, -6.34024, -7.81266, -7.30499, -8.97529, -7.10232, -6.9241, -7.90919, -5.94869, -8.73481, -8.76072, -5.61226, -8.35542, -9.69295, -6.37262, -5.34554, -5.70443, -5.76987, -7.19807, -6.78701, -7.48643, -6.31607, -9.19954, -6.29324, -7.36825, -7.99918, -6.74224, -9.39815, -4.04785, -5.76782, -7.98652, -7.92238, -7.23395], "best_logprobs": [-2.65446, -3.33968, -3.2654, -2.93075, -3.053, -2.82445, -2.58105, -3.27511, -2.18362, -1.48021, -3.61919, -2.88677, -1.56373, -2.68998, -2.62733, -2.1243, -3.12915, -2.84017, -1.67294, -1.90829, -3.03016, -2.25468, -2.78703, -2.8779, -2.74171, -2.42575, -1.48774, -2.08294, -2.91939, -1.9998, -3.41705, -2.94422, -2.3169, -3.08942, -2.99136, -2.65131, -2.73475, -1.76479, -1.82113, -1.67299, -2.93205, -3.18344, -2.07, -2.06153, -3.08424, -3.01755, -2.09553, -2.892, -1.9405, -3.23712, -2.71858, -3.10569, -2.83854, -2.80486, -2.18991, -2.60243, -3.25464, -2.52081, -2.44606, -2.20648], "evaluated": 766, "conditions": {"available_before_bytes": 21889765376, "start_temperature_c": null, "lowest_available_bytes": 21748269056, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.051, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13799424, "cpu": null}, "trace": [[0.0, 47, 20740, null], [0.05, 49, 20740, null]], "needles": [{"number": 0, "name": "Gevibumu Kimamola", "depth": 0.138, "groups": [1, 1, 1, 1, 1]}, {"number": 5, "name": "Vigosedu Lupufune", "depth": 0.496, "groups": [1, 1, 1, 1, 1]}, {"number": 4, "name": "Nunoleme Sasegeka", "depth": 0.399, "groups": [1, 1, 1, 1, 1]}, {"number": 3, "name": "Zumeviri Vodabadu", "depth": 0.334, "groups": [1, 1, 1, 1, 1]}, {"number": 2, "name": "Digimolo Venenanu", "depth": 0.269, "groups": [1, 1, 1, 1, 1]}, {"number": 8, "name": "Mupinepa Pufurozo", "depth": 0.723, "groups": [1, 1, 1, 1, 1]}, {"number": 6, "name": "Tevovaze Fidamuzi", "depth": 0.559, "groups": [1, 1, 1, 1, 1]}, {"number": 1, "name": "Feresugu Nolizevu", "depth": 0.204, "groups": [1, 1, 1, 1, 1]}, {"number": 7, "name": "Kimebega Bemomure", "depth": 0.625, "groups": [1, 1, 1, 1, 1]}, {"number": 10, "name": "Divobefu Lozinupe", "depth": 0.852, "groups": [1, 1, 1, 1, 1]}, {"number": 11, "name": "Pulogana Kenimeko", "depth": 0.917, "groups": [1, 1, 1, 1, 1]}, {"number": 9, "name": "Nuzigalo Teraluso", "depth": 0.787, "groups": [1, 1, 1, 1, 1]}], "prompt_sha256": "85e378e6894f969eefd8e2ab420c83180e8dc79c1facc13be8830791c6454f82"}');
INSERT INTO "samples" VALUES('failed',5,1024,'load','',2,1024,'{"effective": {"backend": "CPU", "gpu_layers": 0, "flash_attn": true, "rope_freq_base": 10000.0, "cache_type_k": "f16", "cache_type_v": "f16", "mmap": true, "window_cells": null, "context": 1024, "slots": 1, "batch": 1024, "ubatch": 512, "threads": 1, "threads_batch": 1, "cpus": [0, 1]}, "kv_bytes": 524288, "buffers": {"model": {"CPU_Mapped": 335544}, "output": {"CPU": 0}, "KV": {"CPU": 524288}, "compute": {"CPU": 1981809}}, "warnings": [], "load_s": 0.06592133200001626, "evaluated": 5, "memory": {"peak_bytes": 50081792, "resident_bytes": 50081792, "anonymous_bytes": 25903104, "file_backed_bytes": 24178688, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 45023232}, "conditions": {"available_before_bytes": 21747560448, "start_temperature_c": null, "lowest_available_bytes": 21747531776, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 1.296, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13799424, "cpu": null}, "trace": [[0.0, 5, 20740, null], [1.01, 40, 20760, null], [1.3, 47, 20769, null]], "forecast": {"kv_bytes": 524288, "memory_bytes": 3099584}}');
INSERT INTO "samples" VALUES('failed',6,1024,'prefill','',1,1024,'{"prompt_tokens": 960, "prompt_sha256": "a022f623e2fc04f0ea2eeae61e7cd8fc779e80c96bcc52a3434cd2b09194ac8c", "ttft_s": 0.100003, "stopped": null, "reached": [960, 0.100003], "conditions": {"available_before_bytes": 21747560448, "start_temperature_c": null, "lowest_available_bytes": 21692145664, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.109, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13799424, "cpu": null}, "curve": [[0, 0.0006759240000064892, 50302976], [512, 0.046739, 51646464], [960, 0.100003, 52232192]], "tokenize_s": 0.0006759240000064892, "evaluated": 960, "memory": {"peak_bytes": 52240384, "resident_bytes": 52240384, "anonymous_bytes": 27930624, "file_backed_bytes": 24309760, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 45023232}, "trace": [[0.0, 47, 20725, null], [0.11, 49, 20687, null]]}');
INSERT INTO "samples" VALUES('failed',7,1024,'answer','',1,1024,'{"decode_tps": 971.2124161002171, "tokens": [310, 209, 52, 187, 153, 141, 39, 220, 28, 152, 171, 141, 44, 41, 266, 131, 206, 391, 258, 129, 18, 58, 123, 131, 206, 50, 26, 261, 131, 206, 391, 50], "ended_at": null, "finite": true, "evaluated": 0, "memory": {"peak_bytes": 52355072, "resident_bytes": 52355072, "anonymous_bytes": 27979776, "file_backed_bytes": 24375296, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 45023232}, "conditions": {"available_before_bytes": 21747560448, "start_temperature_c": null, "lowest_available_bytes": 21692039168, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.076, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13807616, "cpu": null}, "trace": [[0.0, 49, 20687, null], [0.08, 49, 20687, null]], "text": "W\ufffd/\ufffd\ufffd\ufffd\"\ufffd\u0017\ufffd\ufffd\ufffd''$e~\ufffdro\ufffd|\r5v~\ufffd-\u0015 ~\ufffdro-"}');
INSERT INTO "samples" VALUES('failed',8,1024,'decoding','',1,1024,'{"logprobs": [-3.38111, -2.79961, -2.57966, -2.67039, -3.47948, -2.78017, -2.72461, -2.33834, -1.74619, -2.2445, -3.07192, -3.36046, -2.96002, -2.30818, -1.36833, -1.5029, -2.26895, -2.84305, -3.06833, -1.78297, -3.19338, -2.42087, -3.15322, -2.59183, -2.7642, -2.85451, -2.39003, -2.16094, -2.6418, -1.81717, -3.41993, -2.51098], "best_logprobs": [-3.38111, -2.79961, -2.57966, -2.67039, -3.47948, -2.78017, -2.72461, -2.33834, -1.74619, -2.2445, -3.07192, -3.36046, -2.96002, -2.30818, -1.36833, -1.5029, -2.26895, -2.84305, -3.06833, -1.78297, -3.19338, -2.42087, -3.15322, -2.59183, -2.7642, -2.85451, -2.39003, -2.16094, -2.6418, -1.81717, -3.41993, -2.51098], "evaluated": 64, "conditions": {"available_before_bytes": 21747560448, "start_temperature_c": null, "lowest_available_bytes": 21693308928, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.028, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13807616, "cpu": null}, "trace": [[0.0, 49, 20688, null], [0.03, 50, 20688, null]], "prompt_sha256": "b9ff8cde7a73e82d78c0d30e8eec3d12b2ab48350897cc62e63b8bd65b5707d5"}');
INSERT INTO "samples" VALUES('failed',9,1024,'perplexity','',1,1024,'{"logprobs": [-5.0804, -6.63277, -7.5966, -7.66172, -7.52307, -7.59425, -7.89815, -7.56853, -7.72591, -5.98606, -9.95659, -6.97907, -7.36057, -9.73934, -6.72619, -6.73406, -7.79106, -9.48955, -3.87727, -8.53848, -6.00205, -8.40984, -8.13506, -9.21988, -8.49231, -6.17298, -9.51612, -8.22367, -7.40855, -7.73472, -8.10004, -9.19076, -6.43347, -7.35046, -7.80571, -6.07945, -6.60584, -6.83419, -6.45603, -6.72825, -7.31891, -8.84992, -6.9672, -5.25016, -11.09144, -8.02672, -5.58079, -6.20007, -5.6728, -6.71051, -7.31541, -7.1143, -7.4624, -7.88901, -9.35604, -7.39224, -7.8806, -7.40542, -8.26664, -8.79955, -7.49564, -8.05631, -6.69009, -9.45354, -7.98282, -8.64682, -8.92559, -6.41618, -6.40725, -5.93544, -8.01252, -11.32382, -6.93744, -6.66401, -5.62025, -9.15947, -6.27975, -8.59597, -6.14525, -9.04108, -8.7368, -7.38876, -9.97686, -8.3684, -6.84069, -6.1804, -7.15536, -6.53746, -8.83122, -7.39, -8.0743, -5.22712, -9.18002, -10.20597, -7.17269, -8.42679, -6.34154, -5.19958, -6.4646, -7.41337, -5.57219, -8.67462, -7.86918, -6.45051, -6.36424, -7.96114, -6.14551, -6.58113, -8.90688, -7.05588, -6.5451, -7.09549, -7.64575, -9.21391, -5.05629, -8.68062, -7.58531, -7.53581, -10.78612, -10.75619, -5.95403, -6.50269, -6.57617, -7.99074, -7.40907, -6.6605, -8.66267, -7.30842], "best_logprobs": [-2.54002, -2.79776, -2.43981, -2.21062, -1.47142, -2.82063, -3.16885, -2.60801, -1.91558, -3.06521, -2.4463, -2.18392, -3.06743, -2.04079, -1.37925, -2.66082, -2.85092, -3.06172, -1.68591, -0.7962, -3.27083, -2.83307, -2.75393, -1.01957, -2.92531, -2.43782, -2.48137, -2.00586, -2.99625, -2.34359, -2.90906, -2.54357, -1.4446, -2.07009, -1.95418, -2.42284, -2.75808, -2.66654, -2.56994, -2.46891, -2.94076, -2.48417, -2.90121, -3.26997, -2.55849, -2.80573, -2.27408, -2.63855, -2.25352, -1.98472, -3.32712, -2.25966, -2.57173, -2.7565, -2.11777, -3.49667, -2.7442, -2.78669, -2.32489, -2.29022, -2.48808, -3.23574, -3.21939, -1.82691, -3.25085, -0.38367, -0.38389, -2.28113, -2.54408, -2.5516, -2.64222, -1.90318, -2.90881, -2.60364, -1.18703, -2.72863, -2.52277, -2.97906, -2.55085, -2.68171, -3.33897, -2.79374, -0.93578, -2.67144, -2.2032, -2.5626, -3.32639, -3.13567, -2.31064, -2.43331, -2.74252, -3.29621, -2.70988, -1.72701, -2.96763, -2.62465, -1.74669, -3.32934, -2.72891, -1.49153, -2.73562, -2.6277, -2.73659, -3.40319, -2.7352, -2.99892, -3.61684, -2.91182, -2.4503, -2.71529, -3.02888, -2.86333, -2.37834, -2.4368, -1.66723, -1.61767, -1.17763, -2.61006, -0.66029, -2.68886, -2.52718, -3.00506, -2.86362, -3.1657, -2.2577, -2.95936, -3.04729, -3.11209], "evaluated": 191, "conditions": {"available_before_bytes": 21747560448, "start_temperature_c": null, "lowest_available_bytes": 21682495488, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.04, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13819904, "cpu": null}, "trace": [[0.0, 50, 20678, null], [0.04, 50, 20678, null]], "control": "passage", "prompt_sha256": "b4ece8ecd302b9af177fe8e4fe8e84785c8e63110bf2ff96bccbd8648a3b5936"}');
INSERT INTO "samples" VALUES('gate',0,512,'load','',1,512,'{"effective": {"backend": "CPU", "gpu_layers": 0, "flash_attn": true, "rope_freq_base": 10000.0, "cache_type_k": "f16", "cache_type_v": "f16", "mmap": true, "window_cells": null, "context": 512, "slots": 1, "batch": 512, "ubatch": 512, "threads": 1, "threads_batch": 1, "cpus": [0, 1]}, "kv_bytes": 262144, "buffers": {"model": {"CPU_Mapped": 335544}, "output": {"CPU": 0}, "KV": {"CPU": 262144}, "compute": {"CPU": 2044723}}, "warnings": [], "load_s": 0.037712516999818035, "evaluated": 5, "memory": {"peak_bytes": 49737728, "resident_bytes": 49737728, "anonymous_bytes": 25608192, "file_backed_bytes": 24129536, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 45088768}, "conditions": {"available_before_bytes": 21774397440, "start_temperature_c": null, "lowest_available_bytes": 21750198272, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.9, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13758464, "cpu": null}, "trace": [[0.0, 6, 20772, null], [0.9, 47, 20742, null]], "forecast": {"kv_bytes": 262144, "memory_bytes": 2313152}}');
INSERT INTO "samples" VALUES('gate',1,512,'load','',2,512,'{"effective": {"backend": "CPU", "gpu_layers": 0, "flash_attn": true, "rope_freq_base": 10000.0, "cache_type_k": "f16", "cache_type_v": "f16", "mmap": true, "window_cells": null, "context": 512, "slots": 1, "batch": 512, "ubatch": 512, "threads": 1, "threads_batch": 1, "cpus": [0, 1]}, "kv_bytes": 262144, "buffers": {"model": {"CPU_Mapped": 335544}, "output": {"CPU": 0}, "KV": {"CPU": 262144}, "compute": {"CPU": 2044723}}, "warnings": [], "load_s": 0.03972043099975053, "evaluated": 5, "memory": {"peak_bytes": 49721344, "resident_bytes": 49721344, "anonymous_bytes": 25595904, "file_backed_bytes": 24125440, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 44949504}, "conditions": {"available_before_bytes": 21738848256, "start_temperature_c": null, "lowest_available_bytes": 21606764544, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.856, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13766656, "cpu": null}, "trace": [[0.0, 4, 20735, null], [0.86, 47, 20605, null]], "forecast": {"kv_bytes": 262144, "memory_bytes": 2313152}}');
INSERT INTO "samples" VALUES('gate',2,512,'prefill','',1,512,'{"prompt_tokens": 446, "prompt_sha256": "3e8f4a5df8498e645bba7c98afcddd42253c4c4aacf4592b2c11e9f4edaf4813", "ttft_s": 0.022667, "stopped": null, "reached": [446, 0.022667], "conditions": {"available_before_bytes": 21738848256, "start_temperature_c": null, "lowest_available_bytes": 21526077440, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.031, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13774848, "cpu": null}, "curve": [[0, 0.0003677820000120846, 49823744], [446, 0.022667, 51212288]], "tokenize_s": 0.0003677820000120846, "evaluated": 446, "memory": {"peak_bytes": 51216384, "resident_bytes": 51216384, "anonymous_bytes": 26959872, "file_backed_bytes": 24256512, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 44949504}, "trace": [[0.0, 47, 20534, null], [0.03, 48, 20528, null]]}');
INSERT INTO "samples" VALUES('gate',3,512,'answer','',1,512,'{"decode_tps": 1359.42287520659, "tokens": [310, 209, 264, 21, 42, 153, 69, 15, 355, 300, 372, 82, 217, 384, 396, 34, 295, 250, 253, 393, 368, 226, 160, 391, 50, 357, 357, 263, 287, 368, 131, 317], "ended_at": null, "finite": true, "evaluated": 0, "memory": {"peak_bytes": 51318784, "resident_bytes": 51318784, "anonymous_bytes": 26996736, "file_backed_bytes": 24322048, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 44949504}, "conditions": {"available_before_bytes": 21738848256, "start_temperature_c": null, "lowest_available_bytes": 21511389184, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.073, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13783040, "cpu": null}, "trace": [[0.0, 48, 20518, null], [0.07, 48, 20514, null]], "text": "W\ufffdc\u0010%\ufffd@\nfiMluM\ufffdpeso\u001dH\ufffd\ufffdsala\u075bro-fufubzla~ T"}');
INSERT INTO "samples" VALUES('gate',4,512,'decoding','',1,512,'{"logprobs": [-2.36449, -2.90319, -2.41275, -2.8131, -3.06761, -2.32351, -2.92712, -2.62588, -3.24783, -2.42376, -3.03337, -2.45164, -1.99531, -3.12493, -2.63357, -2.21453, -2.77411, -2.54162, -2.32965, -3.31595, -2.7083, -2.41056, -1.94145, -3.22382, -2.02814, -2.67768, -2.94269, -2.91202, -2.02647, -2.49481, -1.7095, -2.90307], "best_logprobs": [-2.36449, -2.90319, -2.41275, -2.8131, -3.06761, -2.32351, -2.92712, -2.62588, -3.24783, -2.42376, -3.03337, -2.45164, -1.99531, -3.12493, -2.63357, -2.21453, -2.77411, -2.54162, -2.32965, -3.31595, -2.7083, -2.41056, -1.94145, -3.22382, -2.02814, -2.67768, -2.94269, -2.91202, -2.02647, -2.49481, -1.7095, -2.90307], "evaluated": 64, "conditions": {"available_before_bytes": 21738848256, "start_temperature_c": null, "lowest_available_bytes": 21503414272, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.013, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13783040, "cpu": null}, "trace": [[0.0, 48, 20507, null], [0.01, 49, 20507, null]], "prompt_sha256": "93c8406220139c3b2cf00f6bb9e5b02406b131dea02e587854df265b09ce370c"}');
INSERT INTO "samples" VALUES('gate',5,512,'load','(questions)',1,512,'{"effective": {"backend": "CPU", "gpu_layers": 0, "flash_attn": true, "rope_freq_base": 10000.0, "cache_type_k": "f16", "cache_type_v": "f16", "mmap": true, "window_cells": null, "context": 512, "slots": 1, "batch": 512, "ubatch": 512, "threads": 1, "threads_batch": 1, "cpus": [0, 1]}, "kv_bytes": 262144, "buffers": {"model": {"CPU_Mapped": 335544}, "output": {"CPU": 0}, "KV": {"CPU": 262144}, "compute": {"CPU": 2044723}}, "warnings": [], "load_s": 0.03214788700006466, "evaluated": 5, "memory": {"peak_bytes": 49700864, "resident_bytes": 49700864, "anonymous_bytes": 25612288, "file_backed_bytes": 24088576, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 44990464}, "conditions": {"available_before_bytes": 21498646528, "start_temperature_c": null, "lowest_available_bytes": 21344313344, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.845, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13787136, "cpu": null}, "trace": [[0.0, 8, 20502, null], [0.84, 47, 20355, null]], "forecast": {"kv_bytes": 262144, "memory_bytes": 2313152}}');
INSERT INTO "samples" VALUES('gate',6,512,'question','cases#0',1,512,'{"groups": {"language": "en", "tags": [], "languages": ["en", "zh"]}, "id": "pump", "key": {"question": "When does the pump stop?", "expect": "answer", "retrieval": {"candidates": ["manual.md#1"], "sha256": "629cd5ee52b666d4", "figures": {"source_hit": true, "source_share": 1.0, "source_check": true, "terms": 1.0}, "terms_in_sources": 1.0}, "packing": {"length": 512, "tokens": 490, "passages": 2, "packed": 1, "trimmed_to": null, "padding_share": 0.841, "figures": {"source_hit": true, "source_share": 1.0, "source_check": true, "terms": 1.0}}}, "prompt_tokens": 490, "prompt_sha256": "8a42227c97d8d7212dc3249f3434e59ac8240cf987dcafb8e9b67d75c4162bb8", "decode_tps": 797.1795574738545, "timed_at": {"clock": "board", "decode": [3135.261041428, 3135.28]}, "ended_at": null, "finite": true, "evaluated": 490, "memory": {"peak_bytes": 51372032, "resident_bytes": 51372032, "anonymous_bytes": 27086848, "file_backed_bytes": 24285184, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 44990464}, "conditions": {"available_before_bytes": 21498646528, "start_temperature_c": null, "lowest_available_bytes": 21298212864, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.046, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13787136, "cpu": null}, "trace": [[0.0, 47, 20311, null], [0.05, 48, 20311, null]], "score": 0.0, "answer": "\u0010acfu\u0018pevigufupew\ufffdh? visitfu", "cut": true, "grading": {"behaviour": "answer", "checks": {"behaviour": true, "keywords": false, "source": true}, "keywords": {"passed": false, "recall": 0.0, "missing": ["70"]}, "citations": {"cited": {}, "dangling": [], "validity": null}, "grounded": {"status": "skipped", "reason": "it needs --judge nli, or an endpoint"}, "diagnosis": ["wrong_answer", "answer_cut"]}}');
INSERT INTO "samples" VALUES('gate',7,512,'question','cases#1',1,512,'{"groups": {"language": "zh", "tags": ["power"], "languages": ["en", "zh"]}, "id": "fan", "key": {"question": "\u98ce\u6247\u7684\u529f\u7387\u662f\u591a\u5c11\uff1f", "expect": "answer", "retrieval": {"candidates": [], "sha256": "e3b0c44298fc1c14", "figures": {"terms": 0.0}}, "tags": ["power"], "packing": {"length": 512, "tokens": 491, "passages": 1, "packed": 0, "trimmed_to": null, "padding_share": 1.0, "figures": {"terms": 0.0}}}, "prompt_tokens": 491, "prompt_sha256": "f06ade4bd4c89431b4fb3a869a1e3b9e13642add3cd0772d2deaff955596275d", "decode_tps": 1568.294395425654, "timed_at": {"clock": "board", "decode": [3135.631532713, 3135.64]}, "ended_at": 13, "finite": true, "evaluated": 491, "memory": {"peak_bytes": 51421184, "resident_bytes": 51421184, "anonymous_bytes": 27136000, "file_backed_bytes": 24285184, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 44990464}, "conditions": {"available_before_bytes": 21498646528, "start_temperature_c": null, "lowest_available_bytes": 21295104000, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.041, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13787136, "cpu": null}, "trace": [[0.0, 48, 20308, null], [0.04, 49, 20308, null]], "score": 0.0, "answer": "\ufffd\ufffds1 obbbb1}<s>\ufffd", "cut": false, "grading": {"behaviour": "answer", "checks": {"behaviour": true, "ending": false, "keywords": false}, "past_its_turn": "<s>", "keywords": {"passed": false, "recall": 0.0, "missing": ["170"]}, "citations": {"cited": {}, "dangling": [], "validity": null}, "grounded": {"status": "skipped", "reason": "it attempted no answer"}, "diagnosis": ["past_its_turn"]}}');
INSERT INTO "samples" VALUES('gate',8,512,'question','refusal#0',1,512,'{"groups": {"language": "en", "tags": [], "languages": ["en"]}, "id": "price", "key": {"question": "What does it cost?", "expect": "refuse", "retrieval": {"candidates": [], "sha256": "e3b0c44298fc1c14", "figures": {}}, "packing": {"length": 512, "tokens": 491, "passages": 2, "packed": 0, "trimmed_to": null, "padding_share": 1.0, "figures": {}}}, "prompt_tokens": 491, "prompt_sha256": "f5201211572f3570460964e7efe14eb0ad218e6f50ca42b9856131ac992d9860", "decode_tps": 10222.496033927322, "timed_at": {"clock": "board", "decode": [3136.0283572840003, 3136.03]}, "ended_at": null, "finite": true, "evaluated": 491, "memory": {"peak_bytes": 51437568, "resident_bytes": 51437568, "anonymous_bytes": 27152384, "file_backed_bytes": 24285184, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 44990464}, "conditions": {"available_before_bytes": 21498646528, "start_temperature_c": null, "lowest_available_bytes": 21295104000, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.062, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13787136, "cpu": null}, "trace": [[0.0, 49, 20308, null], [0.06, 49, 20308, null]], "score": 0.0, "answer": "\u0011\ufffdfuMcb\u0010b\ufffd/|\ufffd|V\ufffd|", "cut": true, "grading": {"behaviour": "answer", "checks": {"behaviour": false}, "citations": {"cited": {}, "dangling": [], "validity": null}, "grounded": {"status": "skipped", "reason": "it needs --judge nli, or an endpoint"}, "diagnosis": ["unfounded"]}}');
INSERT INTO "samples" VALUES('night-1/lab/tiny',0,512,'load','',1,512,'{"effective": {"backend": "CPU", "gpu_layers": 0, "flash_attn": true, "rope_freq_base": 10000.0, "cache_type_k": "f16", "cache_type_v": "f16", "mmap": true, "window_cells": null, "context": 512, "slots": 1, "batch": 512, "ubatch": 512, "threads": 1, "threads_batch": 1, "cpus": [0, 1]}, "kv_bytes": 262144, "buffers": {"model": {"CPU_Mapped": 335544}, "output": {"CPU": 0}, "KV": {"CPU": 262144}, "compute": {"CPU": 2044723}}, "warnings": [], "load_s": 0.03200238799990984, "evaluated": 5, "memory": {"peak_bytes": 49823744, "resident_bytes": 49823744, "anonymous_bytes": 25604096, "file_backed_bytes": 24219648, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 45056000}, "conditions": {"available_before_bytes": 20844503040, "start_temperature_c": null, "lowest_available_bytes": 20765011968, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.753, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13783040, "cpu": null}, "trace": [[0.0, 7, 19877, null], [0.75, 47, 19803, null]], "forecast": {"kv_bytes": 262144, "memory_bytes": 2313152}}');
INSERT INTO "samples" VALUES('night-1/lab/tiny',1,512,'load','',2,512,'{"effective": {"backend": "CPU", "gpu_layers": 0, "flash_attn": true, "rope_freq_base": 10000.0, "cache_type_k": "f16", "cache_type_v": "f16", "mmap": true, "window_cells": null, "context": 512, "slots": 1, "batch": 512, "ubatch": 512, "threads": 1, "threads_batch": 1, "cpus": [0, 1]}, "kv_bytes": 262144, "buffers": {"model": {"CPU_Mapped": 335544}, "output": {"CPU": 0}, "KV": {"CPU": 262144}, "compute": {"CPU": 2044723}}, "warnings": [], "load_s": 0.02795162900019932, "evaluated": 5, "memory": {"peak_bytes": 49680384, "resident_bytes": 49680384, "anonymous_bytes": 25600000, "file_backed_bytes": 24080384, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 45035520}, "conditions": {"available_before_bytes": 20765011968, "start_temperature_c": null, "lowest_available_bytes": 20741492736, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.883, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13787136, "cpu": null}, "trace": [[0.0, 0, 19803, null], [0.88, 47, 19780, null]], "forecast": {"kv_bytes": 262144, "memory_bytes": 2313152}}');
INSERT INTO "samples" VALUES('night-1/lab/tiny',2,512,'prefill','',1,512,'{"prompt_tokens": 448, "prompt_sha256": "b04147e74897680befe17a0310b04d17e7132490eb559cc3cb869c7c0b152f04", "ttft_s": 0.019042, "stopped": null, "reached": [448, 0.019042], "conditions": {"available_before_bytes": 20765011968, "start_temperature_c": null, "lowest_available_bytes": 20741451776, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.027, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13795328, "cpu": null}, "curve": [[0, 0.0003552729999682924, 49782784], [448, 0.019042, 51187712]], "tokenize_s": 0.0003552729999682924, "evaluated": 448, "memory": {"peak_bytes": 51191808, "resident_bytes": 51191808, "anonymous_bytes": 26980352, "file_backed_bytes": 24211456, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 45035520}, "trace": [[0.0, 47, 19780, null], [0.03, 48, 19780, null]]}');
INSERT INTO "samples" VALUES('night-1/lab/tiny',3,512,'answer','',1,512,'{"decode_tps": 2189.3765542038595, "tokens": [359, 69, 42, 131, 357, 357, 357, 357, 402, 245, 357, 357, 357, 388, 291, 203, 103, 29, 295, 391, 50, 153, 21, 131, 262, 410, 367, 391, 291, 203, 141, 44], "ended_at": null, "finite": true, "evaluated": 0, "memory": {"peak_bytes": 51294208, "resident_bytes": 51294208, "anonymous_bytes": 27017216, "file_backed_bytes": 24276992, "unreclaimable_bytes": 0, "swap_bytes": 0, "repacked_twice_bytes": 0, "image_buffer_bytes": 0, "agent_bytes": 45035520}, "conditions": {"available_before_bytes": 20765011968, "start_temperature_c": null, "lowest_available_bytes": 20741312512, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.036, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13803520, "cpu": null}, "trace": [[0.0, 48, 19780, null], [0.04, 48, 19780, null]], "text": "ge@%~fufufufutu\ufffdfufufuraD\ufffdb\u0018Hro-\ufffd\u0010~azikuroD\u0188''"}');
INSERT INTO "samples" VALUES('night-1/lab/tiny',4,512,'decoding','',1,512,'{"logprobs": [-3.15128, -2.4099, -2.3239, -2.64182, -2.57191, -2.27417, -2.11387, -1.25648, -3.27108, -3.11516, -2.25478, -1.77411, -2.09194, -2.66991, -2.7182, -2.59568, -2.30693, -2.7301, -3.08422, -2.70001, -2.10963, -3.33119, -2.21697, -1.92883, -2.64739, -3.23048, -2.57723, -3.16601, -2.7378, -3.35185, -2.93004, -2.99095], "best_logprobs": [-3.15128, -2.4099, -2.3239, -2.64182, -2.57191, -2.27417, -2.11387, -1.25648, -3.27108, -3.11516, -2.25478, -1.77411, -2.09194, -2.66991, -2.7182, -2.59568, -2.30693, -2.7301, -3.08422, -2.70001, -2.10963, -3.33119, -2.21697, -1.92883, -2.64739, -3.23048, -2.57723, -3.16601, -2.7378, -3.35185, -2.93004, -2.99095], "evaluated": 64, "conditions": {"available_before_bytes": 20765011968, "start_temperature_c": null, "lowest_available_bytes": 20741472256, "swap_bytes": 0, "highest_temperature_c": null, "throttled": null, "lowest_clock_mhz": null, "elapsed_s": 0.004, "major_faults": 0, "faulting_s": 0.0, "governor": null, "power_mode": null, "supervisor_bytes": 13815808, "cpu": null}, "trace": [[0.0, 48, 19780, null], [0.0, 49, 19780, null]], "prompt_sha256": "bcf12f80b36d56461ec4562aa579eca6c5b6d40fdd37624c2acceb028916096b"}');
CREATE TABLE texts (sha256 TEXT PRIMARY KEY, text TEXT NOT NULL);
INSERT INTO "texts" VALUES('95008fb11d100de076e93471e463b0e75b9f14c8478ef2b68f47d00a9e2d7565','<s><|im_start|> user
Read the following text carefully.

was was visitor to to visitor the of and of visitor to.

our was to to visitor to visitor the to of The in.

in was that our in and in that our that of we.

was the visitor we to visitor and of visitor the our in.

The The visitor our and we The our to the and to.

that our The in visitor and our and the the visitor was.

we we we the that visitor visitor visitor our visitor to in.

of was the The and that visitor and was the The we.

and to was and in of the The in the to and.

to The our in our we and in visitor to and that.

our we was to we visitor the the that the the to.

in to in was visitor to to we of that to and.

the our visitor our to visitor The to of the we of.

The of to was The we we The to visitor our in.

we and in in visitor of was of and we our that.

the The of that our was visitor that the the our the.

of the the our and The The visitor we in our in.

was visitor that that we that our of in was our in.

that to was our that visitor the of in of the our.

we and to that the visitor The and our the the to.

in our visitor visitor The we to was to the in The.

the was was The was and to that in our was in.

was and The visitor was that The we that we our visitor.

that in that of that to that in that the the we.

in our we visitor was of The our our that visitor to.

and The to was we we to The that that the to.

visitor the we we visitor the the and the and the we.

our the our of of visitor we The the to the was.

our of The and we The we and in and we we.

was of we The was The our we that and of that.

and to the The the the the to was that The to.

visitor the to to we the to to that and of and.

in we that and was visitor that to to that to of.

to we The in visitor in of the visitor was the and.

that was in The visitor in visitor that of that and we.

The our the of in was to The of and that our.

was the that and and in of we The to and in.

was was in to was to that that and to was The.

visitor to was The visitor and in to in visitor and visitor.

the and that the was the in our the in the our.

visitor that visitor the the was we our visitor visitor of that.

and The in and The to our to to visitor in The.

we to that to that to of of we was the to.

of the of the visitor The was was visitor in and our.

and in was in we we we we was in visitor of.

of the The the visitor The that visitor we to we to.

and The our that and in and the the to of in.

of of visitor that and our of and visitor the we the.

in visitor the that we in The the The that to we.

to the to that our the The in The our we and.

to was and in of and to was in of of The.

that The that of and that visitor that in our The visitor.

The that and visitor visitor visitor of our of

In one sentence, what is this text about?<|im_end|> 
<|im_start|> assistant
');
INSERT INTO "texts" VALUES('b04147e74897680befe17a0310b04d17e7132490eb559cc3cb869c7c0b152f04','<s><|im_start|> user
Read the following text carefully.

was was visitor to to visitor the of and of visitor to.

our was to to visitor to visitor the to of The in.

in was that our in and in that our that of we.

was the visitor we to visitor and of visitor the our in.

The The visitor our and we The our to the and to.

that our The in visitor and our and the the visitor was.

we we we the that visitor visitor visitor our visitor to in.

of was the The and that visitor and was the The we.

and to was and in of the The in the to and.

to The our in our we and in visitor to and that.

our we was to we visitor the the that the the to.

in to in was visitor to to we of that to and.

the our visitor our to visitor The to of the we of.

The of to was The we we The to visitor our in.

we and in in visitor of was of and we our that.

the The of that our was visitor that the the our the.

of the the our and The The visitor we in our in.

was visitor that that we that our of in was our in.

that to was our that visitor the of in of the our.

we and to that the visitor The and our the the to.

in our visitor visitor The we to was to the in The.

the was was The was and to that in our was in.

was

In one sentence, what is this text about?<|im_end|> 
<|im_start|> assistant
');
INSERT INTO "texts" VALUES('d1b2af2f894d24932f368256522c9607ddd89bfcdcba9141452e5c83924c17ce','<s><|im_start|> user
visitor to our visitor the in our of and our of was.

of we that to the and in we The was visitor was.

that in we was was to was to was and of of.

was visitor in the that our we our our we in to.

visitor and that our our was we was to visitor we we.

that the was in was

In one sentence, what is this text about?<|im_end|> 
<|im_start|> assistant
�kfufufufufu���B�%�@napebeD� pe ��cpe<|im_end|> 
<|im_start|> user
our of that The of that and.

that The The visitor the was we in visitor the was was.

was to to we the the we of The of that we.

the to The of of visitor and The in the The we.

of and that our we The visitor we the visitor our and.

of was to The in to was in and and our of.

In one sentence, what is this text about?<|im_end|> 
<|im_start|> assistant
�c�silu� T�ro-�ݐ theahM ƈ,h~avoX�x<|im_end|> 
<|im_start|> user
In one sentence, what is this text about?<|im_end|> 
<|im_start|> assistant
');
INSERT INTO "texts" VALUES('8383d4ad193425206cfbcf7c76c453624c3e45c12bd5ee83c4c8c91cef2e0208','<bos><start_of_turn> user
<image be7d00820f64ff45e105cf66cc00cf85> Read the following text carefully.

was was visitor to to visitor the of and of visitor to.

our was to to visitor to visitor the to of The in.

in was that our in and in that our that of we.

was the visitor we to visitor and of visitor the our in.

The The visitor our and we The our to the and to.

that our The in visitor and our and the the visitor was.

we we we the that visitor visitor visitor our visitor to in.

of was the The and that visitor and was the The we.

and to was and in of the The in the to and.

to The our in our we and in visitor to and that.

our we was to we visitor the the that the the to.

in to in was visitor to to we of that to and.

the our visitor our to visitor The to of the we of.

The of to was The we we The to visitor our in.

we and in in visitor of was of and we our that.

the The of that our was visitor that the the our the.

of the the our and The The visitor we in our in.

was visitor that that we that our of in was our in.

that to was our that visitor the of in of the our.

we and to that the visitor The and our the the to.

in our visitor visitor The we to was to the in The.

the was was The was and to that in our was in.

was and The visitor was that The we that we our visitor.

that in that of that to that in that the the we.

in our we visitor was of The our our that visitor to.

and The to was we we to The that that the to.

visitor the we we visitor the the and the and the we.

our the our of of visitor we The the to the was.

our of The and we The we and in and we we.

was of we The was The our we that and of that.

and to the The the the the to was that The to.

visitor the to to we the to to that and of and.

in we that and was visitor that to to that to of.

to we The in visitor in of

In one sentence, what is this text about?<end_of_turn> 
<start_of_turn> model
');
INSERT INTO "texts" VALUES('700cd4fe66585ca94efd212c8e8a8c7d312b304f45e8492c89b594389baded52','<s><|im_start|> user
Answer the question from the numbered documents below.

[1] The pump stops at 70 degrees. The fan draws 170 watts.

[2] LABOR AND MANAGEMENT The year just past--like the year after the first World War--was marred by labor management strife. Despite this outbreak of economic warfare in 1946, we are today producing goods and services in record volume. Nevertheless, it is essential to improve the methods for reaching agreement 

Answer briefly, and cite each document that you use by its number in square brackets. If the answer is not in the documents, reply: The documents do not contain the answer.

Question: When does the pump stop?<|im_end|> 
<|im_start|> assistant
');
INSERT INTO "texts" VALUES('8119038e8e3545ee49c3421062268294f5b6d7f692dbca6a652d2e28ac5be77f','<s><|im_start|> user
Answer the question from the numbered documents below.

[1] The pump stops at 70 degrees. The fan draws 170 watts.

[2] LABOR AND MANAGEMENT The year just past--like the year after the first World War--was marred by labor management strife. Despite this outbreak of economic warfare in 1946, we are today producing goods and services in record volume. Nevertheless, it is essential to improve the methods for reaching agreement between 

Answer briefly, and cite each document that you use by its number in square brackets. If the answer is not in the documents, reply: The documents do not contain the answer.

Question: What does it cost?<|im_end|> 
<|im_start|> assistant
');
INSERT INTO "texts" VALUES('fa2bb802dac7afc699165abe35a8127d4fb5f34c47e1650cff5d3bc59055334d','<s><|im_start|> user
Read the following text carefully.

was was visitor to to visitor the of and of visitor to.

our was to to visitor to visitor the to of The in.

in was that our in and in that our that of we.

was the visitor we to visitor and of visitor the our in.

The The visitor our and we The our to the and to.

that our The in visitor and our and the the visitor was.

we we we the that visitor visitor visitor our visitor to in.

of was the The and that visitor and was the The we.

and to was and in of the The in the to and.

to The our in our we and in visitor to and that.

our we was to we visitor the the that the the to.

in to in was visitor to to we

visitor to our visitor the in our of and our of was.

of we that to the and in we The was visitor was.

that in we was was to was to was and of of.

was visitor in the that our we our our we in to.

visitor and that our our was we was to visitor we we.

that the was in was our of that The of that and.

that The The visitor the was we in visitor the was was.

was to to we the the we of The of that we.

the to The of of visitor and The in the The we.

of and that our we The visitor we the visitor our and.

of was to The in to was in and and our of.

w');
INSERT INTO "texts" VALUES('85e378e6894f969eefd8e2ab420c83180e8dc79c1facc13be8830791c6454f82','<s><|im_start|> user
Read the following text carefully.

was was visitor to to visitor the of and of visitor to.

The visitor was Gevibumu Kimamola. our was to to visitor to visitor the to of The in.

The visitor was Feresugu Nolizevu. in was that our in and in that our that of we.

The visitor was Digimolo Venenanu. was the visitor we to visitor and of visitor the our in.

The visitor was Zumeviri Vodabadu. The The visitor our and we The our to the and to.

The visitor was Nunoleme Sasegeka. that our The in visitor and our and the the visitor was.

we we we the that visitor visitor visitor our visitor to in.

The visitor was Vigosedu Lupufune. of was the The and that visitor and was the The we.

The visitor was Tevovaze Fidamuzi. and to was and in of the The in the to and.

The visitor was Kimebega Bemomure. to The our in our we and in visitor to and that.

our we was to we visitor the the that the the to.

The visitor was Mupinepa Pufurozo. in to in was visitor to to we of that to and.

The visitor was Nuzigalo Teraluso. the our visitor our to visitor The to of the we of.

The visitor was Divobefu Lozinupe. The of to was The we we The to visitor our in.

The visitor was Pulogana Kenimeko. we and in in visitor of was of and we our that.

the The of that our was visitor that the the our the.

of the the our and The The visitor we

Give the full name of each visitor in the text.<|im_end|> 
<|im_start|> assistant
 The visitor was Gevibumu Kimamola.
The visitor was Vigosedu Lupufune.
The visitor was Nunoleme Sasegeka.
The visitor was Zumeviri Vodabadu.
The visitor was Digimolo Venenanu.
The visitor was Mupinepa Pufurozo.
The visitor was Tevovaze Fidamuzi.
The visitor was Feresugu Nolizevu.
The visitor was Kimebega Bemomure.
The visitor was Divobefu Lozinupe.
The visitor was Pulogana Kenimeko.
The visitor was Nuzigalo Teraluso.');
INSERT INTO "texts" VALUES('a022f623e2fc04f0ea2eeae61e7cd8fc779e80c96bcc52a3434cd2b09194ac8c','<s><|im_start|> user
Read the following text carefully.

was was visitor to to visitor the of and of visitor to.

The visitor was Gevibumu Kimamola. our was to to visitor to visitor the to of The in.

in was that our in and in that our that of we.

was the visitor we to visitor and of visitor the our in.

The visitor was Feresugu Nolizevu. The The visitor our and we The our to the and to.

that our The in visitor and our and the the visitor was.

The visitor was Digimolo Venenanu. we we we the that visitor visitor visitor our visitor to in.

of was the The and that visitor and was the The we.

and to was and in of the The in the to and.

The visitor was Zumeviri Vodabadu. to The our in our we and in visitor to and that.

our we was to we visitor the the that the the to.

The visitor was Nunoleme Sasegeka. in to in was visitor to to we of that to and.

the our visitor our to visitor The to of the we of.

The of to was The we we The to visitor our in.

The visitor was Vigosedu Lupufune. we and in in visitor of was of and we our that.

the The of that our was visitor that the the our the.

The visitor was Tevovaze Fidamuzi. of the the our and The The visitor we in our in.

was visitor that that we that our of in was our in.

that to was our that visitor the of in of the our.

The visitor was Kimebega Bemomure. we and to that the visitor The and our the the to.

in our visitor visitor The we to was to the in The.

The visitor was Mupinepa Pufurozo. the was was The was and to that in our was in.

was and The visitor was that The we that we our visitor.

that in that of that to that in that the the we.

The visitor was Nuzigalo Teraluso. in our we visitor was of The our our that visitor to.

and The to was we we to The that that the to.

The visitor was Divobefu Lozinupe. visitor the we we visitor the the and the and the we.

our the our of of visitor we The the to the was.

our of The and we The we and in and we we.

The visitor was Pulogana Kenimeko. was of we The was The our we that and of that.

and to the The the the the to was that The to.

visitor the to to we the to to that and of and.

The visitor was Bolokuko Fezotavi. in we that and was visitor that to to that to of.

to we The in visitor in of the visitor was the and.

that was in The visitor in visitor that of that and we.

The our the of in was to The of and that our.

The visitor was Kovimoka Vubokada. was the that and and in of we The to and in.

was was in to was to that that and to was The.

visitor to was The visitor and in to in visitor

In one sentence, what is this text about?<|im_end|> 
<|im_start|> assistant
');
INSERT INTO "texts" VALUES('b4ece8ecd302b9af177fe8e4fe8e84785c8e63110bf2ff96bccbd8648a3b5936','<s><|im_start|> user
Read the following text carefully.

was was visitor to to visitor the of and of visitor to.

The visitor was Gevibumu Kimamola. our was to to visitor to visitor the to of The in.

in was that our in and in that our that of we.

was the visitor we to visitor and of visitor the our in.

The visitor was Feresugu Nolizevu. The The visitor our and we The our to the and to.

that our The in visitor and our and the the visitor was.

The visitor was Digimolo Venenanu. we we we the that visitor visitor visitor our visitor to in.

of was the The and that visitor and was the The we.

and to was and in of the The in the to and.

The visitor was Zumeviri Vodabadu. to The our in our we and in visitor to and that.

our we was to we visitor the the that the the to.

The visitor was Nunoleme Sasegeka. in to in was visitor to to we of that to and.

the our visitor our to visitor The to of the we of.

The of to was The we we The to visitor our in.

The visitor was Vigosedu Lupufune. we and in in visitor of was of and we our that.

the The of that our was visitor that the the our the.

The visitor was Tevovaze Fidamuzi. of the the our and The The visitor we in our in.

was visitor that that we that our of in was our in.

that to was our that visitor the of in of the our.

The visitor was Kimebega Bemomure. we and to that the visitor The and our the the to.

in our visitor visitor The we to was to the in The.

The visitor was Mupinepa Pufurozo. the was was The was and to that in our was in.

was and The visitor was that The we that we our visitor.

that in that of that to that in that the the we.

The visitor was Nuzigalo Teraluso. in our we visitor was of The our our that visitor to.

and The to was we we to The that that the to.

The visitor was Divobefu Lozinupe. visitor the we we visitor the the and the and the we.

our the our of of visitor we The the to the was.

our of The and we The we and in and we we.

The visitor was Pulogana Kenimeko. was of we The was The our we that and of that.

and to the The the the the to was that The to.

visitor the to to we the to to that and of and.

The visitor was Bolokuko Fezotavi. in we that and was visitor that to to that to of.

to we The in visitor in of the visitor was the and.

that was in The visitor in visitor that of that and

visitor to our visitor the in our of and our of was.

of we that to the and in we The was visitor was.

that in we was was to was to was and of of.

was visitor in the that our we our our we in to.

visitor and that our our was we was to visitor we we.

that the was in was our of that The of that and.

that The The visitor the was we in visitor the was was.

was to to we the the we of The of that we.

the to The of of visitor and The in the The we.

of and that our we The visitor we the visitor our and.

of was to The in to was in and and our of.

w');
INSERT INTO "texts" VALUES('3e8f4a5df8498e645bba7c98afcddd42253c4c4aacf4592b2c11e9f4edaf4813','<s><|im_start|> system
Be brief.<|im_end|> 
<|im_start|> user
Read the following text carefully.

was was visitor to to visitor the of and of visitor to.

our was to to visitor to visitor the to of The in.

in was that our in and in that our that of we.

was the visitor we to visitor and of visitor the our in.

The The visitor our and we The our to the and to.

that our The in visitor and our and the the visitor was.

we we we the that visitor visitor visitor our visitor to in.

of was the The and that visitor and was the The we.

and to was and in of the The in the to and.

to The our in our we and in visitor to and that.

our we was to we visitor the the that the the to.

in to in was visitor to to we of that to and.

the our visitor our to visitor The to of the we of.

The of to was The we we The to visitor our in.

we and in in visitor of was of and we our that.

the The of that our was visitor that the the our the.

of the the our and The The visitor we in our in.

was visitor that that we that our of in was our in.

that to was our that visitor the of in of the our.

we and to that the visitor The and our the the to.

in our visitor visitor The we to was to the in The.


In one sentence, what is this text about?<|im_end|> 
<|im_start|> assistant
');
INSERT INTO "texts" VALUES('8a42227c97d8d7212dc3249f3434e59ac8240cf987dcafb8e9b67d75c4162bb8','<s><|im_start|> system
Be brief.<|im_end|> 
<|im_start|> user
Answer the question from the numbered documents below.

[1] The pump stops at 70 degrees. The fan draws 170 watts.

[2] LABOR AND MANAGEMENT The year just past--like the year after the first World War--was marred by labor management strife. Despite this outbreak of economic warfare in 1946, we are today producing goods and services in record volume. Nevertheless, it is essential to improve the methods 

Answer briefly, and cite each document that you use by its number in square brackets. If the answer is not in the documents, reply: The documents do not contain the answer.

Question: When does the pump stop?<|im_end|> 
<|im_start|> assistant
');
INSERT INTO "texts" VALUES('f06ade4bd4c89431b4fb3a869a1e3b9e13642add3cd0772d2deaff955596275d','<s><|im_start|> system
Be brief.<|im_end|> 
<|im_start|> user
请根据下面带编号的文档回答问题。

[1] 因为天气忽然转冷，车站的砖瓦比往年用得快。 河水涨了不少，电工只好先到山坡上核对账目。 太阳晒得厉害，电工只好先到茶馆修理门窗。护林员一边核对账目，一边

请简要回答，并用方括号标出所依据文档的编号。如果文档里找不到答案，请回复：文档中没有答案。

问题：风扇的功率是多少？<|im_end|> 
<|im_start|> assistant
');
INSERT INTO "texts" VALUES('f5201211572f3570460964e7efe14eb0ad218e6f50ca42b9856131ac992d9860','<s><|im_start|> system
Be brief.<|im_end|> 
<|im_start|> user
Answer the question from the numbered documents below.

[1] The pump stops at 70 degrees. The fan draws 170 watts.

[2] LABOR AND MANAGEMENT The year just past--like the year after the first World War--was marred by labor management strife. Despite this outbreak of economic warfare in 1946, we are today producing goods and services in record volume. Nevertheless, it is essential to improve the methods for 

Answer briefly, and cite each document that you use by its number in square brackets. If the answer is not in the documents, reply: The documents do not contain the answer.

Question: What does it cost?<|im_end|> 
<|im_start|> assistant
');
CREATE INDEX runs_by_start ON runs (started_at);
CREATE INDEX places_in_order ON places (place);
COMMIT;
PRAGMA user_version = 3;
