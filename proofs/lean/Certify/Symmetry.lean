import Certify.Leaves
import Certify.Reading
/-! # Renaming items, functions of counts, and averaging over the symmetries of a goal -/
namespace Certify
variable {n i j A B : Nat} {f g : Nat → Rat} {ρ σ block : Nat → Nat}

/-- `ρ` permutes the first `n` items, and `σ` undoes it. -/
def Permutes (n : Nat) (ρ σ : Nat → Nat) : Prop := ∀ i < n, ρ i < n ∧ σ i < n ∧ σ (ρ i) = i ∧ ρ (σ i) = i

def renamed (n : Nat) (ρ : Nat → Nat) (f : Nat → Rat) (S : Nat) : Rat := f (preimage ρ S n)

theorem Permutes.single (h : Permutes n ρ σ) (hi : i < n) : preimage ρ (2 ^ i) n = 2 ^ σ i :=
  Nat.eq_of_testBit_eq fun j => by
    have := And.intro (h i hi) (h j); simp only [testBit_preimage, Nat.testBit_two_pow]; grind

theorem LienYan.rename (h : LienYan n f) (perm : Permutes n ρ σ) : LienYan n (renamed n ρ f) := by
  intro S hS a ha b hb c hc ab ac bc oa ob oc
  have known := And.intro (perm a ha) (And.intro (perm b hb) (perm c hc))
  simp only [renamed, (keeps_preimage (m := n)).union, perm.single, ha, hb, hc]
  refine h _ (keeps_preimage.lt S hS) _ ?_ _ ?_ _ ?_ ?_ ?_ ?_ ?_ ?_ ?_ <;> grind [testBit_preimage]

theorem Permutes.sum (h : Permutes n ρ σ) (g : Nat → Rat) : sum n (fun i => g (σ i)) = sum n g := by
  refine .trans (sum_congr fun i hi => ?_) ((weight_merge (n := n) (ρ := ρ) g (2 ^ n - 1)
    (Nat.sub_one_lt (by simp))).symm.trans (sum_congr fun i hi => ?_))
  · simp [hi, h.single hi, weight_single (h i hi).2.1]
  · simp [testBit_preimage, hi, (h i hi).1]

theorem SelfBounding.rename {a : Rat} (h : SelfBounding n f a) (perm : Permutes n ρ σ) :
    SelfBounding n (renamed n ρ f) a := fun x hx => by
  refine Rat.le_trans ?_ (h _ (keeps_preimage (ρ := ρ).lt x hx))
  rw [← perm.sum fun i => max 0 (f _ - f (_ ^^^ 2 ^ i))]
  refine sum_le fun i hi => ?_
  rw [← perm.single hi, renamed, renamed, show preimage ρ (x ^^^ 2 ^ i) n = preimage ρ x n ^^^ preimage ρ (2 ^ i) n from
    Nat.eq_of_testBit_eq fun j => by simp only [testBit_preimage, Nat.testBit_xor, Bool.and_xor_distrib_left]]
  exact Rat.le_refl

/-! ## Counts -/

def swap (i j x : Nat) : Nat := if x = i then j else if x = j then i else x

/-- The sets have as many items as each other in every block. -/
def SameCounts (n : Nat) (block : Nat → Nat) (A B : Nat) : Prop :=
  ∀ b, weight n (fun i => if block i = b then 1 else 0) A = weight n (fun i => if block i = b then 1 else 0) B

theorem SameCounts.partner (same : SameCounts n block A B) (hi : i < n) (has : A.testBit i)
    (out : B.testBit i = false) : ∃ j < n, block j = block i ∧ A.testBit j = false ∧ B.testBit j := by
  refine Classical.byContradiction fun none => ?_
  have more : weight n (fun j => if block j = block i then 1 else 0) (B ||| 2 ^ i) ≤ weight n _ A :=
    sum_le (h := fun j => if A.testBit j then if block j = block i then 1 else 0 else 0) fun j hj => by
      simp only [Nat.testBit_or, Nat.testBit_two_pow]; grind
  rw [weight_insert hi out, same] at more
  clear none; grind

/-- A function that no swap within a block changes depends only on the counts. -/
theorem eq_of_sameCounts {α : Type} {f : Nat → α}
    (blind : ∀ i < n, ∀ j < n, block i = block j → ∀ S < 2 ^ n, f (preimage (swap i j) S n) = f S)
    (hA : A < 2 ^ n) (hB : B < 2 ^ n) (same : SameCounts n block A B) : f A = f B := by
  induction e : size n (diff A B) using Nat.strongRecOn generalizing A with | _ k ih => ?_
  by_cases stray : ∃ i < n, A.testBit i ∧ B.testBit i = false
  · obtain ⟨i, hi, has, out⟩ := stray
    obtain ⟨j, hj, alike, outA, inB⟩ := same.partner hi has out
    rw [← blind i hi j hj alike.symm A hA]
    have moved : preimage (swap i j) A n ||| 2 ^ i = A ||| 2 ^ j ∧ (preimage (swap i j) A n).testBit i = false := by
      refine ⟨Nat.eq_of_testBit_eq fun x => ?_, by simp [testBit_preimage, swap, outA]⟩
      have := fun far : n ≤ x => Nat.testBit_lt_two_pow (Nat.lt_of_lt_of_le hA (Nat.pow_le_pow_right (by decide) far))
      simp only [testBit_preimage, Nat.testBit_or, Nat.testBit_two_pow, swap]; clear ih blind e hA hB; grind
    refine ih _ ?_ (keeps_preimage.lt A hA) (fun b => ?_) rfl <;> clear ih blind <;>
      generalize preimage (swap i j) A n = X at moved
    · have step := size_insert (S := diff X B) hi (by simp [diff, moved.2])
      rw [show diff X B ||| 2 ^ i = diff A B from Nat.eq_of_testBit_eq fun x => by
        have := congrArg (·.testBit x) moved.1
        simp only [diff, Nat.testBit_or, Nat.testBit_xor, Nat.testBit_and, Nat.testBit_two_pow] at this ⊢
        clear moved step e hA hB; grind] at step
      omega
    · have := congrArg (weight n fun i => if block i = b then 1 else 0) moved.1
      rw [weight_insert hi moved.2, weight_insert hj outA, same, alike] at this
      exact Rat.add_right_cancel _ this
  · rw [← Nat.mod_eq_of_lt hA, ← Nat.mod_eq_of_lt hB]
    refine congrArg f (Nat.eq_of_testBit_eq fun i => ?_)
    have := SameCounts.partner (i := i) fun b => (same b).symm
    simp only [Nat.testBit_mod_two_pow]; clear ih blind e hA hB; grind

/-! ## Averaging -/

/-- The renamings that swaps within blocks make. -/
inductive Shuffle (n : Nat) (block : Nat → Nat) : (Nat → Nat) → Prop
  | id : Shuffle n block id
  | swap {ρ : Nat → Nat} {i j : Nat} : i < n → j < n → block i = block j → Shuffle n block ρ →
    Shuffle n block (swap i j ∘ ρ)

theorem Shuffle.permutes (h : Shuffle n block ρ) : (∀ x, n ≤ x → ρ x = x) ∧ ∃ σ, Permutes n ρ σ := by
  induction h with
  | id => exact ⟨fun _ _ => rfl, _root_.id, fun i hi => ⟨hi, hi, rfl, rfl⟩⟩
  | @swap ρ i j hi hj _ _ ih =>
    obtain ⟨fixed, σ, perm⟩ := ih
    refine ⟨fun x far => by simp only [Function.comp, Certify.swap, fixed x far]; grind, σ ∘ Certify.swap i j,
      fun x hx => ?_⟩
    have := And.intro (perm x hx) (And.intro (perm i hi) (perm j hj))
    simp only [Function.comp, Certify.swap]; clear fixed; grind (splits := 30)

theorem Shuffle.compose (h : Shuffle n block ρ) (f : Nat → Rat) (τ : Nat → Nat) :
    renamed n (τ ∘ ρ) f = renamed n τ (renamed n ρ f) :=
  have ⟨_, _, perm⟩ := h.permutes
  funext fun S => congrArg f <| Nat.eq_of_testBit_eq fun i => by
    have := perm i; simp only [testBit_preimage, Function.comp]; grind

theorem shuffles_finite (n : Nat) (block : Nat → Nat) :
    ∃ all : List (Nat → Nat), all.Nodup ∧ ∀ ρ, ρ ∈ all ↔ Shuffle n block ρ := by
  have maps : ∀ k, ∃ all : List (Nat → Nat), ∀ ρ, (∀ x < k, ρ x < n) → (∀ x, k ≤ x → ρ x = x) → ρ ∈ all := by
    intro k
    induction k with
    | zero => exact ⟨[id], fun ρ _ fixed => List.mem_singleton.2 (funext fun x => fixed x (by omega))⟩
    | succ k ih =>
      obtain ⟨all, ih⟩ := ih
      refine ⟨all.flatMap fun ρ => (List.range n).map fun y x => if x = k then y else ρ x, fun ρ small fixed => ?_⟩
      exact List.mem_flatMap.2 ⟨fun x => if x = k then k else ρ x, ih _ (by clear ih; grind) (by clear ih; grind),
        List.mem_map.2 ⟨ρ k, List.mem_range.2 (small k (by omega)), funext fun x => by clear ih; grind⟩⟩
  have select : ∀ many : List (Nat → Nat), ∃ all : List (Nat → Nat), all.Nodup ∧
      ∀ ρ, ρ ∈ all ↔ ρ ∈ many ∧ Shuffle n block ρ := fun many => by
    clear maps
    induction many with
    | nil => exact ⟨[], by simp⟩
    | cons τ rest ih =>
      obtain ⟨all, once, mem⟩ := ih
      by_cases new : τ ∉ all ∧ Shuffle n block τ
      · exact ⟨τ :: all, List.nodup_cons.2 ⟨new.1, once⟩, by grind⟩
      · exact ⟨all, once, by grind⟩
  obtain ⟨many, covers⟩ := maps n
  obtain ⟨all, once, mem⟩ := select many
  exact ⟨all, once, fun ρ => (mem ρ).trans ⟨(·.2), fun h =>
    have ⟨fixed, _, perm⟩ := h.permutes
    ⟨covers ρ (fun x hx => (perm x hx).1) fixed, h⟩⟩⟩

def sumOver (F : (Nat → Nat) → Rat) (all : List (Nat → Nat)) : Rat := all.foldr (F · + ·) 0

theorem combination_sumOver (F : (Nat → Nat) → Nat → Rat) (all : List (Nat → Nat)) (terms : List (Rat × Nat)) :
    combination (fun S => sumOver (F · S) all) terms = sumOver (fun ρ => combination (F ρ) terms) all := by
  induction all with
  | nil => induction terms <;> simp_all [sumOver, combination, Rat.add_zero]
  | cons ρ rest ih =>
    simp only [sumOver, List.foldr_cons] at ih ⊢
    rw [← ih]; clear ih
    induction terms <;> simp only [combination] <;> grind only

/-- A goal that swaps within blocks leave alone follows from steps that hold for every renaming of `f`,
if the two agree on all functions of the counts. -/
theorem averaging {goal steps : List (Rat × Nat)} {c : Rat} (inside : ∀ t ∈ goal, t.2 < 2 ^ n)
    (symmetric : ∀ i < n, ∀ j < n, block i = block j → ∀ g,
      combination (renamed n (swap i j) g) goal = combination g goal)
    (agree : ∀ g : Nat → Rat, (∀ A < 2 ^ n, ∀ B < 2 ^ n, SameCounts n block A B → g A = g B) →
      combination g goal = combination g steps)
    (holds : ∀ ρ σ, Permutes n ρ σ → c ≤ combination (renamed n ρ f) steps) : c ≤ combination f goal := by
  obtain ⟨all, once, mem⟩ := shuffles_finite n block
  have unmoved : ∀ ρ, Shuffle n block ρ → combination (renamed n ρ f) goal = combination f goal := fun ρ h => by
    induction h with
    | swap hi hj alike h ih => rw [h.compose, symmetric _ hi _ hj alike, ih]
    | id =>
      clear symmetric agree
      induction goal with
      | nil => rfl
      | cons t rest ih =>
        rw [List.forall_mem_cons] at inside
        rw [combination, combination, ih inside.2, renamed, show preimage id t.2 n = t.2 % 2 ^ n from
          Nat.eq_of_testBit_eq (by simp [testBit_preimage]), Nat.mod_eq_of_lt inside.1]
  have equal := agree (fun S => sumOver (renamed n · f S) all) fun A hA B hB =>
    eq_of_sameCounts (f := fun S => sumOver (renamed n · f S) all) (fun i hi j hj alike S _ => by
      have twice : ∀ ρ : Nat → Nat, swap i j ∘ swap i j ∘ ρ = ρ := fun ρ => funext fun x => by
        simp only [Function.comp, swap]; clear unmoved mem holds agree symmetric; grind
      have perm : (all.map (swap i j ∘ ·)).Perm all := by
        refine (List.perm_ext_iff_of_nodup (List.pairwise_map.2 (once.imp fun {ρ τ} ne e =>
          ne ((twice ρ).symm.trans ((congrArg (swap i j ∘ ·) e).trans (twice τ))))) once).2 fun ρ => ?_
        simp only [List.mem_map, mem]
        exact ⟨fun ⟨τ, h, e⟩ => e ▸ h.swap hi hj alike, fun h => ⟨_, h.swap hi hj alike, twice ρ⟩⟩
      refine .trans ?_ (perm.foldr_eq' (f := (renamed n · f S + ·)) (fun _ _ _ _ _ => Rat.add_left_comm ..) 0)
      have shuffles := fun ρ => (mem ρ).1
      clear perm mem once
      induction all with
      | nil => rfl
      | cons ρ rest ih =>
        rw [List.forall_mem_cons] at shuffles
        rw [List.map_cons, List.foldr_cons, ← ih shuffles.2, shuffles.1.compose]; rfl) hA hB
  rw [combination_sumOver, combination_sumOver] at equal
  refine Rat.not_lt.1 fun broken => ?_
  have less : ∀ some : List (Nat → Nat), (∀ ρ ∈ some, Shuffle n block ρ) → some ≠ [] →
      sumOver (fun ρ => combination (renamed n ρ f) goal) some <
        sumOver (fun ρ => combination (renamed n ρ f) steps) some := by
    intro some
    induction some with
    | nil => simp
    | cons ρ rest ih =>
      rw [List.forall_mem_cons]
      intro ⟨h, others⟩ _
      have := And.intro (And.intro (unmoved ρ h) (holds ρ _ h.permutes.2.choose_spec)) (ih others)
      clear ih unmoved holds agree symmetric mem equal others
      cases rest <;> simp [sumOver] at this ⊢ <;> grind only
  exact Rat.ne_of_lt (less all (fun ρ => (mem ρ).1) (List.ne_nil_of_mem ((mem id).2 .id))) equal

end Certify
